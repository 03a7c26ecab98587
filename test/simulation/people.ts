import { Status } from '../../src/run/status.ts';
import type { Author, Ticket } from '../../src/run/ticket.ts';
import { BASE, type Pull } from './forge.ts';
import type { Act } from './oracle/index.ts';
import { SHARED_FILE, sourceOf } from './sample-code.ts';
import { MINUTE, SECOND } from './scheduler.ts';
import type { World } from './world.ts';

export const ADA: Author = { id: 'ada', name: 'Ada', kind: 'person' };
const BOB: Author = { id: 'bob', name: 'Bob', kind: 'person' };
const ROBOT: Author = { id: 'robot', name: 'Robot', kind: 'app' };

const COMMENTS = {
  approve: '@agent approve',
  retry: '@agent retry',
  guide: '@agent retry mind the rounding',
  override: '@agent override the risk is accepted',
  reject: '@agent reject the name misleads',
  assume: '@agent assume 1 No',
  stop: '@agent stop',
  critic: '@critic',
  grade: '@critic only',
  typo: '@agent aprove',
  feedback: 'Please handle zero as well.',
  thanks: 'LGTM',
};
const ON_A_SPLIT = { approveAll: '@agent approve all', resume: '@agent resume', split: '@agent split' };
export type Said = keyof typeof COMMENTS | keyof typeof ON_A_SPLIT;

export const laneBranchOf = ({ epic, key, parent, labels }: Ticket): string =>
  `${parent ? key : (epic ?? key)}-${labels[0]}`;

/** Ada is the approver, Bob her colleague, and Robot an automation rule. */
export class People {
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  fileTickets(): void {
    const { board, random, scenario } = this.#world;
    for (let number = 1; number <= scenario.tickets; number++) {
      const blocker = number > 1 && random.chance(0.3) ? `PAY-${number - 1}` : null;
      const ticket = board.file({
        key: `PAY-${number}`,
        description: this.#description(),
        labels: scenario.isSplit ? ['api', 'ui'] : ['api'],
        epic: random.chance(0.8) ? 'PAY-100' : null,
        blockers: blocker ? [{ id: blocker, key: blocker, done: false }] : [],
      });
      this.#move(ticket, 'readyForPlanning', ADA);
    }
    if (!random.chance(0.15)) return;
    this.#world.forge.commitOn(BASE, 'Add it in haste', () => ({
      [SHARED_FILE]: 'in_haste # PAY-1\nshared\n',
    }));
    this.#regret();
  }

  /** Mostly what the ticket invites, and now and then anything at all. */
  act(): void {
    const { board, random, scenario } = this.#world;
    const ticket = random.pick(board.tickets);
    if (random.chance(scenario.meddling)) this.#meddle(ticket);
    else this.#attend(ticket);
  }

  #attend(ticket: Ticket): void {
    const { random, forge, oracle, scenario, board } = this.#world;
    const pull = forge.openOn(laneBranchOf(ticket));
    const last = ticket.comments.at(-1)?.marker ?? '';
    if (board.partsOf(ticket).length > 0 && ticket.status !== 'inPlanning' && ticket.status !== 'done') {
      const isGoing = ticket.status === 'inDevelopment';
      this.#say(ticket, isGoing ? (random.chance(0.1) ? 'stop' : 'approveAll') : 'resume', ADA);
    } else if (last.startsWith('question-')) {
      this.#say(ticket, 'feedback', random.pick([ADA, BOB]));
    } else if (
      last.startsWith('ask-') ||
      (ticket.status === 'codeReview' && oracle.releases.awaitsApproval(ticket))
    ) {
      this.#answer(ticket);
    } else if (ticket.status === 'inPlanning' && ticket.attachments.length > 0 && !scenario.isFactory) {
      this.#approve(ticket, ADA);
    } else if (ticket.status === 'escalated' && random.chance(0.5)) {
      this.#say(ticket, random.pick(['retry', 'guide', 'override', 'override', 'critic']), ADA);
    } else if (ticket.status === 'codeReview' && pull && random.chance(0.5)) {
      if (random.chance(0.3)) this.#requestChanges(pull, ticket);
      else this.#merge(pull);
    } else if (ticket.status === null && random.chance(0.3)) {
      this.#say(ticket, 'retry', ADA);
    }
  }

  /** Now and then the wrong person answers, or the right one has second thoughts. */
  #answer(ticket: Ticket): void {
    const { random, scheduler } = this.#world;
    const author = random.chance(0.15) ? BOB : ADA;
    if (random.chance(0.25)) return this.#say(ticket, random.pick(['reject', 'assume']), author);
    this.#approve(ticket, author);
    if (!random.chance(0.15)) return;
    scheduler.after(random.between(0, 40 * SECOND), () => {
      if (this.#world.isTroubled) this.#say(ticket, 'reject', author);
    });
  }

  #approve(ticket: Ticket, author: Author): void {
    if (this.#world.random.chance(0.5)) this.#move(ticket, 'planApproved', author);
    else this.#say(ticket, 'approve', author);
  }

  #meddle(ticket: Ticket): void {
    const { random, forge, board } = this.#world;
    const author = random.pick([ADA, ADA, ADA, BOB, ROBOT]);
    const pull = forge.openOn(laneBranchOf(ticket));
    const move = () =>
      this.#move(ticket, random.pick([...Status.options, 'planApproved', null, null]), author);
    const say = () =>
      this.#say(
        ticket,
        random.pick(Object.keys({ ...COMMENTS, ...(ticket.labels.length > 1 && ON_A_SPLIT) })),
        author,
      );
    const edit = () => {
      this.#did(ticket, author, { kind: 'edit' }, 'edits the description');
      board.change(ticket, { description: this.#description() });
    };
    const onPull = (open: Pull) => [
      () => this.#merge(open),
      () => forge.updateBranch(open),
      () => this.#requestChanges(open, ticket),
      () => {
        this.#didOnBranch(open.branch, 'close', `closes #${open.number}`);
        open.state = 'closed';
      },
    ];
    random.pick([move, move, say, say, say, edit, () => this.#push(ticket), ...(pull ? onPull(pull) : [])])();
  }

  #move(ticket: Ticket, to: Status | null, author: Author): void {
    if (ticket.status === to) return;
    this.#did(ticket, author, { kind: 'move', to }, `moves it to ${to ?? 'cancelled'}`);
    this.#world.board.move(ticket, to, author);
  }

  #say(ticket: Ticket, kind: Said, author: Author): void {
    const body = { ...COMMENTS, ...ON_A_SPLIT }[kind];
    const act = this.#did(ticket, author, { kind }, `comments: ${body}`);
    this.#world.board.comment(ticket, body, author);
    act.commentId = ticket.comments.at(-1).id;
  }

  #push(ticket: Ticket): void {
    const { forge, random, serial } = this.#world;
    const branches = [BASE, laneBranchOf(ticket), `lanekeeper/${ticket.key}`];
    const branch = random.pick(branches.filter((name) => forge.branches.has(name)));
    const path = random.pick([
      SHARED_FILE,
      'src/other.lua',
      ...(branch === BASE ? [] : [sourceOf(ticket.key)]),
    ]);
    this.#didOnBranch(laneBranchOf(ticket), 'push', `edits ${path}`);
    forge.commitOn(branch, 'Fix it by hand', (files) => ({
      [path]: `${(files[path] ?? '').replace('broken', 'fixed')}by_hand(${serial()}) # ${ticket.key}\n`,
    }));
    if (branch === BASE && random.chance(0.5)) this.#regret();
  }

  /** Some time later, the newest commit of the base is force-pushed away. */
  #regret(): void {
    const { board, forge, random, scheduler } = this.#world;
    scheduler.after(random.between(0, 4 * MINUTE), () => {
      if (!this.#world.isTroubled) return;
      for (const ticket of board.tickets)
        this.#did(ticket, ADA, { kind: 'forcePush' }, 'force-pushes the base');
      forge.dropFromBase();
    });
  }

  #merge(pull: Pull): void {
    const { forge, random } = this.#world;
    forge.merge(pull, { squash: random.chance(0.4), deleteBranch: random.chance(0.5) });
  }

  #requestChanges(pull: Pull, { key }: Ticket): void {
    const id = String(this.#world.serial());
    this.#didOnBranch(pull.branch, 'requestChanges', `requests changes on #${pull.number} (${id})`);
    const { forge, random } = this.#world;
    const onALine = { thread: id, file: sourceOf(key), line: 1 };
    if (random.chance(0.3)) return forge.say(pull, { ...onALine, text: `@agent Why is it so (${id})?` });
    forge.say(pull, { ...onALine, text: `Rename this (${id}).` });
    forge.say(
      pull,
      random.chance(0.5) ? { text: 'Nearly there.', requestsChanges: true } : { text: '@agent' },
    );
  }

  #didOnBranch(branch: string, kind: Act['kind'], text: string): void {
    for (const ticket of this.#world.board.tickets) {
      if (laneBranchOf(ticket) === branch) this.#did(ticket, ADA, { kind }, text);
    }
  }

  #did(ticket: Ticket, author: Author, what: Pick<Act, 'kind' | 'to'>, text: string): Act {
    this.#world.trace.add(ticket.key, `${author.name} ${text}`);
    return this.#world.oracle.acted(ticket, author, what);
  }

  #description(): string {
    return `This is wording ${this.#world.serial()}.\n\n## Acceptance criteria\n\n- A negative amount is rejected`;
  }
}
