import { CloneReplaced, ServiceError } from '../../basics/errors.ts';
import { NamedLocks } from '../../basics/named-locks.ts';
import type { Log } from '../../ports/log.ts';
import { prepareClone } from './clone.ts';
import { damageIn, isCloneGone } from './damage.ts';
import type { Git } from './git-cli.ts';
import { rescueBranches, setAside } from './set-aside.ts';

/** For some damage, git only prints a message and then gives a wrong answer. */
const COMPLAINT = /^(fatal:|error:|warning: ignoring broken ref)/;
/** These come up with a healthy clone, and checking a large one takes minutes. */
const ROUTINE =
  /Not a valid commit name|unable to (access|connect|look up)|could not read (from remote|username|password)|Authentication failed|does not appear to be a git repository|repository .* not found|failed to push some refs/i;

/** A clone that is too large to check in this time is checked only when git complains. */
const FIRST_CHECK_MS = 2000;

/** What it takes to replace a clone. Only the daemon that holds the state folder may. */
export interface RepairRights {
  log: Log;
  /** Throws once the state folder is lost, which must not be made again. */
  requireStateDir: () => void;
}

/** Watches the calls on one clone, and replaces the clone when it proves to be damaged. */
export class CloneRepair {
  readonly #dir: string;
  readonly #env: Record<string, string>;
  readonly #rights: RepairRights;
  readonly #onReplaced: () => void;
  readonly #locks = new NamedLocks();
  #replacements = 0;
  #replacing: Promise<unknown> = Promise.resolve();

  constructor(dir: string, env: Record<string, string>, rights: RepairRights, onReplaced: () => void) {
    this.#dir = dir;
    this.#env = env;
    this.#rights = rights;
    this.#onReplaced = onReplaced;
  }

  /** For what happened to the clone while no daemon ran. */
  async checkBriefly(signal: AbortSignal): Promise<void> {
    const overdue = AbortSignal.timeout(FIRST_CHECK_MS);
    const damage = await damageIn(this.#dir, this.#env, overdue).catch((error: unknown) => {
      if (!overdue.aborted) throw error;
      return null;
    });
    if (damage !== null) await this.#replace(damage, signal);
  }

  /** Once the clone is replaced, every call on the returned `Git` throws: what the caller knows is out of date. */
  async watching(git: Git, signal: AbortSignal): Promise<Git> {
    if (isCloneGone(this.#dir)) await this.#check(this.#replacements, signal);
    const replacements = this.#replacements;
    await this.#replacing;
    const requireSameClone = async (isSuspect: boolean): Promise<void> => {
      this.#rights.requireStateDir();
      if (isSuspect || isCloneGone(this.#dir)) await this.#check(replacements, signal);
      if (replacements !== this.#replacements) throw new CloneReplaced(this.#dir);
    };
    return async (args, call) => {
      await requireSameClone(false);
      const result = await git(args, call).catch(async (error: unknown) => {
        const hasFailed = error instanceof ServiceError && error.kind === 'permanent';
        if (!signal.aborted) await requireSameClone(hasFailed);
        throw error;
      });
      const said = result.stderr.split(/[\r\n]/);
      await requireSameClone(said.some((line) => COMPLAINT.test(line) && !ROUTINE.test(line)));
      return result;
    };
  }

  #check(replacements: number, signal: AbortSignal): Promise<void> {
    return this.#locks.take('check', signal, async () => {
      if (replacements !== this.#replacements) return;
      const damage = await damageIn(this.#dir, this.#env, signal);
      if (damage !== null) await this.#replace(damage, signal);
    });
  }

  #replace(damage: string, signal: AbortSignal): Promise<void> {
    const { log, requireStateDir } = this.#rights;
    requireStateDir();
    this.#replacements++;
    this.#onReplaced();
    const replace = async (): Promise<void> => {
      const aside = await setAside(this.#dir);
      requireStateDir();
      await prepareClone(this.#dir);
      log.warn({ clone: this.#dir, reason: damage, setAside: aside }, 'damaged clone made again');
      if (aside !== null) await rescueBranches(aside, this.#dir, this.#env, signal);
    };
    const replaced = replace();
    this.#replacing = replaced.catch(() => undefined);
    return replaced;
  }
}
