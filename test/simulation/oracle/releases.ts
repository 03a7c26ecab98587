import type { Ticket } from '../../../src/run/ticket.ts';
import { addedLinesOf, linesOf } from '../git-objects.ts';
import type { World } from '../world.ts';
import { isApproval } from './approvals.ts';
import type { Act } from './index.ts';

interface Showing {
  key: string;
  at: number;
  lines: Set<string>;
}

/** In the factory, a line leaves the machine only if it was in the diff that an approver last saw before approving. */
export class Releases {
  readonly #world: World;
  readonly #showings: Showing[] = [];
  readonly #onRemote = new Set(['shared']);

  constructor(world: World) {
    this.#world = world;
  }

  commenting({ key }: Ticket, body: string): void {
    if (/is built.*, and needs your approval/.test(body))
      this.#showings.push({ key, at: this.#world.scheduler.stamp(), lines: addedLinesOf(body) });
  }

  /** Anyone's push. */
  arrived(commit: string): void {
    for (const line of this.#linesIn(commit)) this.#onRemote.add(line);
  }

  /** The daemon's push. Its whole history leaves the machine, but it is the outcome that people are shown. */
  pushed(branch: string, commit: string): void {
    const { oracle, scenario } = this.#world;
    const lines = this.#linesIn(commit).filter((line) => !this.#onRemote.has(line));
    if (!scenario.isFactory || lines.length === 0) return;
    const approval = oracle.acts.findLast((act) => {
      const seen = isApproval(act) && act.byApprover ? this.#lastShown(act.key, act.at) : undefined;
      return seen && lines.every((line) => seen.lines.has(line)) && !this.#isWithdrawn(act);
    });
    if (approval) oracle.reached.add(approval.kind === 'move' ? 'releasedByMove' : 'releasedByComment');
    else {
      const detail = `No standing approval covers what reaches ${branch}: ${lines.join('; ')}`;
      oracle.fail('nothing is pushed unapproved', /PAY-\d+/.exec(lines[0])[0], detail);
    }
  }

  /** Whether work has been shown that no approver has answered. */
  awaitsApproval({ key }: Ticket): boolean {
    const shown = this.#lastShown(key, Infinity);
    const answers = (act: Act): boolean =>
      act.at > shown.at && act.byApprover && (isApproval(act) || act.kind === 'reject');
    return shown !== undefined && !this.#world.oracle.actsOn(key).some(answers);
  }

  #isWithdrawn({ key, at: approvedAt }: Act): boolean {
    const { oracle } = this.#world;
    return oracle
      .actsOn(key)
      .some(
        ({ kind, byApprover, at }) =>
          kind === 'reject' && byApprover && at > approvedAt && at < oracle.shownUntil.get(key),
      );
  }

  #lastShown(key: string, before: number): Showing | undefined {
    return this.#showings.findLast((showing) => showing.key === key && showing.at < before);
  }

  #linesIn(commit: string): string[] {
    return Object.values(this.#world.git.files(commit)).flatMap((text) => linesOf(text));
  }
}
