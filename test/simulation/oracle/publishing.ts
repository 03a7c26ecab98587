import { BASE } from '../forge.ts';
import { addedLinesOf, linesOf, type Files } from '../git-objects.ts';
import type { World } from '../world.ts';

const INVARIANT = 'nothing is published without a pass';

const linesIn = (files: Files): string[] => Object.values(files).flatMap(linesOf);
const ticketOf = (line: string): string => /PAY-\d+/.exec(line)?.[0];
const isWorkBranch = (branch: string): boolean => branch.startsWith('lanekeeper/');

/** Follows each line of code: no two are alike, so a line tells which review saw it. */
export class Publishing {
  readonly #world: World;
  readonly #writtenAt = new Map<string, number>();
  readonly #passes: Set<string>[] = [];
  readonly #greenRuns = new Set<string>();
  readonly #published = new Set(['shared']);

  constructor(world: World) {
    this.#world = world;
  }

  written(files: Files): void {
    const at = this.#world.scheduler.stamp();
    for (const line of linesIn(files)) if (!this.#writtenAt.has(line)) this.#writtenAt.set(line, at);
  }

  passed(diff: string): void {
    this.#passes.push(addedLinesOf(diff));
  }

  ran(command: string, tree: string): void {
    this.#greenRuns.add(`${command} ${tree}`);
  }

  /** Anyone's push. */
  arrived(branch: string, commit: string): void {
    const files = this.#world.git.files(commit);
    this.written(files);
    if (!isWorkBranch(branch)) for (const line of linesIn(files)) this.#published.add(line);
  }

  /** The daemon's push. */
  pushed(branch: string, commit: string): void {
    if (isWorkBranch(branch)) return;
    const { git, oracle, scenario } = this.#world;
    const lines = linesIn(git.files(commit)).filter((line) => !this.#published.has(line));
    const key = ticketOf(lines[0] ?? '') ?? null;
    if (branch === BASE) oracle.fail(INVARIANT, key, 'The daemon pushed to the base.');
    for (const command of Object.values(scenario.config.lanes.api.commands)) {
      if (!this.#greenRuns.has(`${command} ${git.node(commit).tree}`))
        oracle.fail(INVARIANT, key, `"${command}" never passed on the tree of ${commit.slice(0, 8)}.`);
    }
    if (lines.length === 0) return;
    oracle.landed(key);
    if (this.#passes.some((pass) => lines.every((line) => pass.has(line)))) return;
    if (lines.every((line) => this.#isOverridden(line, key))) oracle.reached.add('overridden');
    else oracle.fail(INVARIANT, key, `No one review passed all of: ${lines.join('; ')}`);
  }

  /** The gate on a pull request says that all of it has passed. */
  vouched(commit: string): void {
    const { git, forge, oracle, board } = this.#world;
    const old = git.mergeBases(commit, forge.branches.get(BASE)).flatMap((id) => linesIn(git.files(id)));
    const unreviewed = linesIn(git.files(commit)).find(
      (line) =>
        !old.includes(line) &&
        !this.#passes.some((pass) => pass.has(line)) &&
        !board.tickets.some(({ key }) => this.#isOverridden(line, key)),
    );
    if (unreviewed) oracle.fail(INVARIANT, null, `The gate is green, but no review passed: ${unreviewed}`);
  }

  /** An override stands only for code that was there when it was given. */
  #isOverridden(line: string, key: string): boolean {
    return this.#world.oracle
      .actsOn(key)
      .some(
        ({ kind, byApprover, at }) => kind === 'override' && byApprover && at > this.#writtenAt.get(line),
      );
  }
}
