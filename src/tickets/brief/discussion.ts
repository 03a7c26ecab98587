import { countOf, excerpt } from '../../basics/markdown.ts';
import type { BriefPart, Omission } from '../../ports/brief.ts';
import { unread } from '../../run/cursor.ts';
import { describeRequest } from '../../run/requests.ts';
import type { Run } from '../../run/run.ts';
import { onlyAgrees } from '../../run/steering/pleasantries.ts';
import { commandIn, isBareCommand } from '../../run/steering/read-command.ts';
import { mayApprove, maySteer } from '../../run/steering/rules.ts';
import type { Comment, Document, Ticket } from '../../run/ticket.ts';

const MOST_ENTRIES = 50;
const ALL_CHARACTERS = 60_000;
/** A whole Jira comment. */
const DIRECT_CHARACTERS = 33_000;
const OTHER_CHARACTERS = 10_000;

interface Entry extends Document {
  /** Said to us or by us, and not among colleagues. */
  isDirect: boolean;
}

export interface Discussion {
  ticket: Ticket;
  run: Run;
  approvers: string[] | null;
  /** Whether it includes comments that no plan or round has taken in yet. */
  withLatest: boolean;
}

/** What people have said and been asked, oldest first. Past the limits, the direct and the newest are kept. */
export function discussionOf(discussion: Discussion): BriefPart {
  const { ticket, run } = discussion;
  const comments = commentsIn(discussion);
  // Guidance that a comment still holds is given there, in its place in time.
  const guidance = guidanceIn(run).filter(
    (given) =>
      !comments.some(({ text, isDirect }) => (isDirect ? text.includes(given.text) : text === given.text)),
  );
  const earlier = run.release.requests
    .filter(({ isOpen }) => !isOpen)
    .map((request) => ({ ...describeRequest(request), isDirect: true, at: request.at }));
  const entries = [...[...comments, ...earlier].toSorted((a, b) => a.at - b.at), ...guidance];
  const texts = withinLimits(entries);

  const counted = (count: number, why: string): Omission[] =>
    count > 0 ? [{ what: countOf(count, 'comment'), why }] : [];
  const theirs = ticket.comments.filter(({ marker }) => marker === null);
  return {
    texts,
    read: texts.length > 0 ? [countOf(texts.length, 'comment')] : [],
    unread: [
      ...counted(entries.length - texts.length, 'older, and past the limit'),
      ...counted(theirs.filter(({ restricted }) => restricted).length, 'restricted to a role or group'),
      ...counted(
        theirs.filter(({ author, restricted }) => !restricted && !maySteer(author)).length,
        'from an app or a customer',
      ),
    ],
  };
}

export function guidanceIn({ planning }: Run): Entry[] {
  return planning.guidance.map(({ author, body }) => ({
    name: `guidance from ${author}`,
    text: body,
    isDirect: true,
  }));
}

/** The newest that fit, in their own order. */
export function withinLimits(entries: Entry[]): Document[] {
  const newestFirst = entries.toReversed();
  const kept = new Map<Entry, string>();
  let room = ALL_CHARACTERS;
  for (const entry of newestFirst.toSorted((a, b) => Number(b.isDirect) - Number(a.isDirect))) {
    const text = excerpt(entry.text, entry.isDirect ? DIRECT_CHARACTERS : OTHER_CHARACTERS);
    if (kept.size === MOST_ENTRIES || text.length > room) continue;
    kept.set(entry, text);
    room -= text.length;
  }
  return entries
    .filter((entry) => kept.has(entry))
    .map((entry) => ({ name: entry.name, text: kept.get(entry) ?? '' }));
}

function commentsIn({ ticket, run, approvers, withLatest }: Discussion): (Entry & { at: number })[] {
  const later = new Set(withLatest ? [] : unread(ticket.comments, run.planning.planned));
  const entries: (Entry & { at: number })[] = [];
  let wasAsked = false;
  for (const comment of ticket.comments.filter(({ restricted }) => !restricted)) {
    const { author, body, marker, at } = comment;
    const overruling = commandIn(body)?.kind === 'assume' ? overrulingIn(comment, run) : undefined;
    if (marker !== null) {
      const kind = /^(question|answer)-/.exec(marker)?.[1];
      if (kind && author.kind !== 'customer')
        entries.push({ name: `${kind} from an agent, earlier`, text: body, isDirect: true, at });
      if (!marker.startsWith('reply-')) wasAsked = kind === 'question';
    } else if (overruling !== undefined) {
      entries.push({ name: `guidance from ${author.name}`, text: overruling, isDirect: true, at });
    } else if (maySteer(author) && !later.has(comment) && saysWhatIsWanted(comment, approvers, wasAsked)) {
      const name = `${wasAsked ? 'answer' : 'comment'} by ${author.name}`;
      entries.push({ name, text: body, isDirect: wasAsked || commandIn(body) !== null, at });
    }
  }
  return entries;
}

/** `@agent assume` gives only the number of its question, and the run has it in full. */
function overrulingIn({ at, author }: Comment, { history }: Run): string | undefined {
  return history.signals.find(
    (signal) => signal.kind === 'assumption' && signal.at === at && signal.author === author.name,
  )?.text;
}

/** A command that was refused says nothing, and neither does a waiver. */
function saysWhatIsWanted({ author, body }: Comment, approvers: string[] | null, wasAsked: boolean): boolean {
  const command = commandIn(body);
  if (command === null) return wasAsked || !onlyAgrees(body);
  if (command.kind === 'override' || command.kind === 'assume' || isBareCommand(body)) return false;
  return command.kind === 'unknown' || command.kind === 'critic' || mayApprove(author, approvers);
}
