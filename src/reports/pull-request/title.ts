import { oneLine, shorten } from '../../basics/markdown.ts';
import { headingFrom, type TicketContext } from '../../branches/commit-message.ts';
import { laneIn, workIn } from '../../branches/context.ts';
import type { Run } from '../../run/run.ts';
import type { Ticket } from '../../run/ticket.ts';

const TITLE_CHARACTERS = 200;

/** `keys` are those of the tickets on the pull request, and `firstSummary` is the first one's. */
export function titleFor(
  context: TicketContext & { ticket: Ticket },
  keys: string[],
  firstSummary: string,
): string {
  const { ticket, run } = context;
  const { title } = laneIn(context).pullRequest;
  if (title === undefined) {
    const plain =
      keys.length > 1 ? `${workIn(run).laneBranch}: ${keys.join(', ')}` : `${ticket.key}: ${ticket.summary}`;
    return shorten(oneLine(plain), TITLE_CHARACTERS);
  }
  if (keys.length <= 1) return headingFrom(title, context, ticket.summary, TITLE_CHARACTERS);
  const all = { ...context, ticket: { ...ticket, key: keys.join(', ') } };
  return headingFrom(title, all, `${firstSummary}, and ${keys.length - 1} more`, TITLE_CHARACTERS);
}

/** Replaces the words that we gave the title, if they are still there, and keeps what a person has put in or around them. */
export function retitled(current: string, wanted: string, siblings: Run[]): string {
  if (current.includes(wanted)) return current;
  const ours = siblings.flatMap(({ key, summary, build, release: { pullRequest } }) => {
    if (pullRequest?.title !== undefined || !pullRequest) return pullRequest?.title ?? [];
    // Release 0.1.0 kept no copy of its titles.
    const shared = current
      .split(`${build.work?.laneBranch}: `)[1]
      ?.match(/^[A-Z][\w-]+(?:, [A-Z][\w-]+)+/)?.[0];
    return shared ? `${build.work?.laneBranch}: ${shared}` : oneLine(`${key}: ${summary}`);
  });
  const [old] = ours.filter((title) => current.includes(title)).toSorted((a, b) => b.length - a.length);
  return old === undefined ? current : current.replace(old, () => wanted);
}
