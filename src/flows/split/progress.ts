import { inert } from '../../basics/inert.ts';
import { code, countOf, paragraphs, table } from '../../basics/markdown.ts';
import { ticketLink } from '../../reports/pull-request/account.ts';
import { isBasisOf } from '../../run/basis.ts';
import type { Delivery } from '../../run/parts/position.ts';
import { addSpend, describeCost } from '../../run/spend.ts';
import { blockersAmong, inMergeOrder } from '../../run/split.ts';
import type { Context } from '../../steps/support/context.ts';
import { awaitsApproval, type Standing } from '../../tickets/parts/standing.ts';
import { splitIn } from './state.ts';

/** One line of the table for each part, in the order of merging. */
export function progressRows(parts: Standing[]): string[][] {
  return inMergeOrder(parts).map((part) => [
    `${ticketLink(part)}: ${inert(part.summary)}`,
    code(part.lane),
    blockersAmong(parts, part)
      .map(({ key }) => key)
      .join(', '),
    [inert(part.statusName), detailOf(part)].filter(Boolean).join(': '),
    part.spend.calls > 0 ? describeCost(part.spend) : '',
    part.pullRequests.join(' '),
  ]);
}

function detailOf({ state, known }: Standing): string | false {
  if (state !== 'open' || !known) return state === 'aside' && 'not worked on';
  if (known.stop) return known.stop.askedFor ? 'stopped' : 'needs you';
  if (known.said)
    return known.said.kind === 'questions' ? 'its planner has questions' : 'its planner plans no change';
  if (awaitsApproval(known)) return 'its plan waits for approval';
  if (known.stage === 'awaitBlockers') return 'waits for those before it';
  return known.split !== null && `split into ${known.split.parts.map(({ key }) => key).join(', ')}`;
}

export function progressLine(parts: Standing[]): string {
  return `${parts.filter(({ state }) => state === 'done').length} of ${countOf(parts.length, 'part')} done.`;
}

/** The ticket's one comment on its parts, unless it reads so already. */
export function progressComment({ run, ticket, config }: Context, parts: Standing[]): Delivery[] {
  const { version } = splitIn(run);
  const { plan } = run.planning;
  const isFollowed = run.position.flow === 'split' && run.position.state !== 'parked';
  const isOpen = parts.some(({ state }) => state === 'open');
  const body = paragraphs(
    `**This ticket is split: ${progressLine(parts)}** ${isFollowed ? 'This comment is kept up to date.' : 'This was their state when a person moved the ticket to another status.'}`,
    table(
      ['Part, in the order of merging', 'Lane', 'After', 'State', 'Cost', 'Pull request'],
      progressRows(parts),
    ),
    `In all, with the planning of the split: ${describeCost(parts.map(({ spend }) => spend).reduce(addSpend, run.budget.spend))}.`,
    isFollowed &&
      parts.some(({ known }) => known && awaitsApproval(known)) &&
      'Read each waiting plan on its own ticket. Approve it there, or comment `@agent approve all` here.',
    isFollowed &&
      isOpen &&
      !isBasisOf(plan?.basis, ticket, Object.keys(config.lanes)) &&
      '**This ticket was edited after it was split.** The parts are shown the new text, but their criteria are as they were. To divide it anew, comment `@agent split`.',
  );
  const marker = `parts-v${version}`;
  // A tracker gives Markdown back in its own spelling.
  const words = (text = ''): string => text.replace(/[^\p{L}\p{N}]/gu, '');
  const shown = ticket.comments.find((comment) => comment.marker === marker);
  return words(shown?.body) === words(body) ? [] : [{ kind: 'comment', marker, body, replaces: true }];
}
