import { bullets, excerpt, paragraphs } from '../../basics/markdown.ts';
import type { BriefPart } from '../../ports/brief.ts';
import type { Redact } from '../../redaction/redact-all.ts';
import { redactTicket } from '../../redaction/redact-ticket.ts';
import { newRun } from '../../run/run.ts';
import { blockersAmong, inMergeOrder } from '../../run/split.ts';
import { approvingAct } from '../../run/steering/grants.ts';
import type { Ticket } from '../../run/ticket.ts';
import { membershipOf, type Lookup, type Membership } from '../parts/known.ts';
import { discussionOf, type Discussion } from './discussion.ts';

const PARENT_CHARACTERS = 60_000;

/** For a part: the ticket that it was split from, and any that this one was split from in its turn, outermost first. */
export async function parentsOf(
  sources: Discussion & Lookup & { redact: Redact },
): Promise<BriefPart & { tickets: Ticket[] }> {
  const { ticket, run, tracker, redact, approvers, withLatest } = sources;
  // As with the part's own comments, none may silently change work in progress.
  const approvedAt = approvingAct(run.decisions.approval, ticket)?.at ?? Infinity;
  const until = withLatest ? Infinity : Math.max(approvedAt, run.planning.planned.at);
  const brief: BriefPart & { tickets: Ticket[] } = { texts: [], read: [], unread: [], tickets: [] };

  for (let below = ticket; ;) {
    const membership = await membershipOf(sources, below);
    if (!membership || brief.tickets.some(({ id }) => id === membership.parent.id)) return brief;
    const { key } = membership.parent;
    brief.texts.unshift({
      name: `the contract between the parts of ${key}`,
      text: redact(contractOf(membership)),
    });
    brief.read.push(`the contract of ${key}`);
    const found = await tracker.read(membership.parent.id);
    if (!found)
      return { ...brief, unread: [...brief.unread, { what: key, why: 'missing, or hidden from us' }] };

    const parent = redactTicket(
      { ...found, comments: found.comments.filter(({ at }) => at <= until) },
      redact,
    );
    const blank = newRun(parent, { name: '', emptyState: {} });
    const said = discussionOf({ ticket: parent, run: blank, approvers, withLatest: true });
    const text = paragraphs(parent.summary, parent.description, parent.criteriaField.text);
    brief.texts.unshift(
      { name: `${key}, which ${below.key} is one part of`, text: excerpt(text, PARENT_CHARACTERS) },
      ...said.texts.map((entry) => ({ ...entry, name: `${entry.name}, on ${key}` })),
    );
    brief.read.push(
      text.length > PARENT_CHARACTERS ? `${key} (shortened)` : key,
      ...said.read.map((what) => `${what} on ${key}`),
    );
    brief.unread.push(...said.unread.map(({ what, why }) => ({ what: `${what} on ${key}`, why })));
    brief.tickets.unshift(parent);
    below = parent;
  }
}

function contractOf({ parent, split: { contract, parts }, part }: Membership): string {
  const lines = inMergeOrder(parts).map((one) => {
    const after = blockersAmong(parts, one).map(({ key }) => key);
    return `${one.key}, in the ${one.lane} lane${after.length > 0 ? `, after ${after.join(' and ')}` : ''}: ${one.summary}`;
  });
  return paragraphs(
    `${parent.key} is built in these parts, each by itself:`,
    bullets(lines),
    `What ${parent.key} asks of the others is not wanted from ${part.key}. But the others rely on this contract, which a person approved, so ${part.key} must keep to it:`,
    contract,
  );
}
