import type { Act } from '../parts/decisions.ts';
import type { Run } from '../run.ts';
import type { Author, Comment, Ticket } from '../ticket.ts';
import { commandIn, type Command } from './read-command.ts';
import { peoplesComments } from './rules.ts';

// A parent instructs its parts through comments on them. On some trackers anyone can type a marker, so a comment only
// points at what a person did on the parent, and that action is what counts.

const PART_OF = /^part-of:(.+)$/;
const ORDER = /^from-parent:(approve|stop|resume):(.+)$/;

export type Verb = 'approve' | 'stop' | 'resume';

export function actName({ via, id }: Act): string {
  return `${via}-${id}`;
}

export function partOfMarker(parentId: string): string {
  return `part-of:${parentId}`;
}

export function orderMarker(verb: Verb, act: string): string {
  return `from-parent:${verb}:${act}`;
}

/** Only a claim, until that ticket's own run lists this one. */
export function claimedParentId(ticket: Ticket): string | undefined {
  return marked(ticket, PART_OF)[0]?.match[1];
}

/** Oldest first. One that is repeated counts the first time. */
export function ordersOn(ticket: Ticket): { verb: string; act: string; comment: Comment }[] {
  return marked(ticket, ORDER)
    .filter(
      ({ comment }, index, all) => all.findIndex((one) => one.comment.marker === comment.marker) === index,
    )
    .map(({ comment, match: [, verb = '', act = ''] }) => ({ verb, act, comment }));
}

/** The part, with each order from its parent as the command that a person could have given on the part itself. */
export function withOrdersFrom(parent: Ticket, part: Ticket): Ticket {
  const commands = new Map<Comment, Comment>();
  let stoppedAt = Infinity;
  for (const { verb, act, comment } of ordersOn(part)) {
    const done = actOn(parent, act);
    const command = (body: string, author: Author): void => {
      const { id, at } = comment;
      const givenAt = done ? timeOn(part, done) : at;
      commands.set(comment, {
        id: `${id}-order`,
        author,
        body,
        at,
        marker: null,
        givenAt,
        serial: done?.serial,
      });
    };
    if (verb === 'stop') {
      // Whatever stopped the parent, an automation rule too, stops its parts.
      command('@agent stop', { id: '', name: parent.key, kind: 'person' });
      stoppedAt = done?.at ?? Infinity;
    } else if (verb === 'approve' && done?.approvesAll) {
      command('@agent approve all', done.author);
    } else if (verb === 'resume' && done?.resumes && done.at >= stoppedAt) {
      command('@agent resume', done.author);
      stoppedAt = Infinity;
    }
  }
  return {
    ...part,
    comments: part.comments.flatMap((comment) => [comment, commands.get(comment) ?? []].flat()),
  };
}

/** When a comment on the parent was made, as a time that is before or after each of the part's plans as the comment was. */
export function timeOn({ attachments }: Ticket, comment: Pick<Comment, 'at' | 'givenAt' | 'serial'>): number {
  const { givenAt: at = comment.at, serial } = comment;
  return attachments.reduce((time, attachment) => {
    if (serial === undefined || attachment.serial === undefined || Math.abs(attachment.at - at) >= 1000)
      return time;
    return attachment.serial < serial ? Math.max(time, attachment.at) : Math.min(time, attachment.at - 1);
  }, at);
}

/** A part stays where a person has put it, and one that stopped for a reason of its own gets no fresh attempts this way. */
export function ignoresOrder(run: Run, { givenAt }: Comment, { kind }: Command): boolean {
  const { state, stop } = run.position;
  if (givenAt === undefined) return false;
  if (state === 'parked' || state === 'finished') return true;
  if (kind === 'resume') return !stop?.askedFor;
  // The parts of one that has escalated may still be at work.
  return stop !== null && (kind !== 'stop' || run.planning.split === null);
}

function actOn(
  parent: Ticket,
  name: string,
): (Pick<Comment, 'author' | 'at' | 'serial'> & { approvesAll: boolean; resumes: boolean }) | null {
  const move = parent.moves.find(({ id }) => actName({ via: 'move', id }) === name);
  if (move) return { ...move, approvesAll: false, resumes: true };
  const comment = peoplesComments(parent.comments).find(({ id }) => actName({ via: 'comment', id }) === name);
  const command = comment && commandIn(comment.body);
  if (!comment || !command) return null;
  return {
    author: comment.author,
    at: comment.givenAt ?? comment.at,
    serial: comment.serial,
    approvesAll: command.kind === 'approve' && command.all === true,
    resumes: ['resume', 'retry', 'approve'].includes(command.kind),
  };
}

function marked({ comments }: Ticket, pattern: RegExp): { comment: Comment; match: RegExpExecArray }[] {
  return comments.flatMap((comment) => {
    const match = comment.author.kind !== 'customer' && pattern.exec(comment.marker ?? '');
    return match ? [{ comment, match }] : [];
  });
}
