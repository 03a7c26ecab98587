import type { Status } from '../../../src/run/status.ts';
import type { Author, Ticket } from '../../../src/run/ticket.ts';
import { UnknownCommit } from '../clone.ts';
import type { Said } from '../people.ts';
import type { World } from '../world.ts';
import { Answers } from './answers.ts';
import { Approvals } from './approvals.ts';
import { Budgets } from './budgets.ts';
import { Contents } from './contents.ts';
import { Moves } from './moves.ts';
import { Publishing } from './publishing.ts';
import { Releases } from './releases.ts';
import { Repeats } from './repeats.ts';
import { Splits } from './splits.ts';

/** Something that a person or an app did. */
export interface Act {
  key: string;
  at: number;
  kind: Said | 'move' | 'edit' | 'push' | 'forcePush' | 'close' | 'requestChanges';
  to?: Status | null;
  commentId?: string;
  byPerson: boolean;
  byApprover: boolean;
  /** It was done to the ticket's parent, and may have this effect here. */
  isInherited?: true;
}

/** Judges the daemon by what crosses its adapters. It never reads a run, in the store or on the ticket. */
export class Oracle {
  violation: { invariant: string; key: string | null; detail: string } | null = null;
  readonly acts: Act[] = [];
  readonly reached = new Set<string>();
  /** The newest state of each ticket that the daemon has been shown. */
  readonly shownUntil = new Map<string, number>();
  readonly answers: Answers;
  readonly approvals: Approvals;
  readonly budgets: Budgets;
  readonly contents: Contents;
  readonly moves: Moves;
  readonly publishing: Publishing;
  readonly releases: Releases;
  readonly repeats: Repeats;
  readonly splits: Splits;
  readonly #world: World;
  readonly #routes = new Map<string, string>();
  #haveLostTheirRun: string[] = [];

  constructor(world: World) {
    this.#world = world;
    this.answers = new Answers(world);
    this.approvals = new Approvals(world);
    this.budgets = new Budgets(world);
    this.contents = new Contents(world);
    this.moves = new Moves(world);
    this.publishing = new Publishing(world);
    this.releases = new Releases(world);
    this.repeats = new Repeats(world);
    this.splits = new Splits(world);
  }

  fail(invariant: string, key: string | null, detail: string): void {
    this.violation ??= { invariant, key, detail };
  }

  actsOn(key: string): Act[] {
    return this.acts.filter((act) => act.key === key);
  }

  acted({ key }: Ticket, author: Author, what: Pick<Act, 'kind' | 'to'>): Act {
    const { scenario, scheduler } = this.#world;
    const byPerson = author.kind === 'person';
    const byApprover = byPerson && (scenario.config.tracker.approvers?.includes(author.id) ?? true);
    const act = { ...what, key, at: scheduler.stamp(), byPerson, byApprover };
    this.acts.push(act, ...this.splits.inherited(act));
    return act;
  }

  shown({ key, revision }: Ticket): void {
    this.shownUntil.set(key, Math.max(Number(revision), this.shownUntil.get(key) ?? 0));
  }

  lostState(): void {
    this.budgets.lostState();
    this.#haveLostTheirRun = this.#world.board.tickets
      .filter(({ status }) => status === 'inDevelopment')
      .map(({ key }) => key);
  }

  landed(key: string): void {
    if (this.#haveLostTheirRun.includes(key)) this.reached.add('recovered');
  }

  /** Only for milestones: no invariant rests on what the daemon says of itself. */
  logged(key: string, summary: string): void {
    const [, flow, depth] = /Routed as a (\w+) \((\w+)/.exec(summary) ?? [];
    if (flow) this.#routes.set(key, `${flow}:${depth}`);
    if (summary.startsWith('finish passed') && this.#routes.has(key))
      this.reached.add(`finished ${this.#routes.get(key)}`);
    if (summary.startsWith('arbitrate passed')) this.reached.add('arbitrated');
    if (summary.startsWith('awaitAnswer passed')) this.reached.add('answered');
    if (summary.includes('rejected: This is not a chore')) this.reached.add('rerouted');
    if (summary.includes('allowed changes to')) this.reached.add('guardedPathAllowed');
    if (summary.includes('accepted the assumptions')) this.reached.add('assumptionsAccepted');
    if (summary.includes('sent it back: Is case')) this.reached.add('assumptionOverruled');
  }

  /** The engine turns any error into a fault of the ticket, which would hide a slip in the code. */
  threw(key: string, error: unknown): void {
    if (error instanceof TypeError || error instanceof UnknownCommit || error?.name === 'ZodError')
      this.fail('no internal error', key, error.stack);
  }
}
