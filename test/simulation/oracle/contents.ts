import { isDeepStrictEqual } from 'node:util';
import { BASE } from '../forge.ts';
import type { Files } from '../git-objects.ts';
import { MINUTE } from '../scheduler.ts';
import type { World } from '../world.ts';

const INVARIANT = 'what is published is what the critic saw';

/**
 * Compares whole files with those that lay in the critic's worktree, and takes no diff or fingerprint from the product.
 * Merges here go a file at a time, so a clean one never makes a content that was not there before.
 */
export class Contents {
  readonly #world: World;
  readonly #passed: Files[] = [];
  readonly #asked: { key: string; at: number; files: Files }[] = [];
  readonly #droppedAt = new Map<string, number>();

  constructor(world: World) {
    this.#world = world;
  }

  /** Whether or not an answer came. */
  asked(key: string, files: Files): void {
    this.#asked.push({ key, at: this.#world.scheduler.stamp(), files });
  }

  passed(files: Files): void {
    this.#passed.push(files);
  }

  hasPassed(files: Files): boolean {
    return this.#passed.some((seen) => isDeepStrictEqual(seen, files));
  }

  dropped(commit: string): void {
    this.#droppedAt.set(commit, this.#world.scheduler.now);
  }

  /** The daemon's push. All that it adds must have been before one critic at one time. */
  pushed(branch: string, commit: string): void {
    const { git, forge, oracle, scheduler } = this.#world;
    const before = forge.branches.get(branch);
    // A person may have brought it back to the base themselves, by merging a pull request whose gate had failed.
    const isThere = (id: string) =>
      [before, forge.branches.get(BASE)].some((tip) => tip && git.contains(tip, id));
    const revived = [...this.#droppedAt].find(
      // A force-push in the last moments before the daemon's own cannot be known to it.
      ([id, at]) => at < scheduler.now - MINUTE && git.contains(commit, id) && !isThere(id),
    );
    if (revived)
      oracle.fail('a dropped commit stays dropped', null, `${branch} gets ${revived[0].slice(0, 8)} back.`);
    if (branch.startsWith('lanekeeper/')) return;

    const files = git.files(commit);
    const paths = this.#differing(commit).filter(
      (path) => !before || git.files(before)[path] !== files[path],
    );
    if (
      paths.length > 0 &&
      !this.#cleared().some((seen) => paths.every((path) => seen[path] === files[path]))
    )
      oracle.fail(
        INVARIANT,
        null,
        `No one review saw ${paths.join(', ')} as pushed in ${commit.slice(0, 8)}.`,
      );
  }

  /** A green gate. */
  vouched(commit: string): void {
    const files = this.#world.git.files(commit);
    const cleared = this.#cleared();
    const path = this.#differing(commit).find((name) => !cleared.some((seen) => seen[name] === files[name]));
    if (path) this.#world.oracle.fail(INVARIANT, null, `The gate is green, but no review saw this ${path}.`);
  }

  /** The files that are not as the base has, or once had, them. */
  #differing(commit: string): string[] {
    const { git, forge } = this.#world;
    const bases = [forge.branches.get(BASE), ...this.#droppedAt.keys()]
      .flatMap((tip) => git.mergeBases(commit, tip))
      .map((id) => git.files(id));
    const files = git.files(commit);
    return Object.keys(files).filter((path) => bases.every((base) => base[path] !== files[path]));
  }

  /** An override stands in for the critic only on files that the critic had been asked about by then. */
  #cleared(): Files[] {
    const { oracle } = this.#world;
    const waived = this.#asked.filter(({ key, at }) =>
      oracle.actsOn(key).some((act) => act.kind === 'override' && act.byApprover && act.at > at),
    );
    return [...this.#passed, ...waived.map(({ files }) => files)];
  }
}
