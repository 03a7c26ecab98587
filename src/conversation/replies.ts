import { inert } from '../basics/inert.ts';
import { code, oneLine, paragraphs, shorten } from '../basics/markdown.ts';
import type { Reply } from '../ports/forge.ts';
import type { ReviewRequest } from '../run/parts/release.ts';
import type { Run } from '../run/run.ts';

/** What came of a round. */
export interface RoundOutcome {
  run: Pick<Run, 'id' | 'key'>;
  /** Null when questions were answered, and nothing was changed or reviewed. */
  commit: string | null;
  confirmed: string[];
  /** Files that the round added to the plan. */
  widened: string[];
}

/** One reply for each thread, and one for the main conversation. */
export function repliesTo(requests: ReviewRequest[], outcome: RoundOutcome): Reply[] {
  const { run, widened } = outcome;
  const files =
    widened.length > 0 && `This round added to the plan's files: ${widened.map(code).join(', ')}.`;
  return [...new Set(requests.map(({ thread }) => thread))].map((thread) => {
    const asked = requests.filter((request) => request.thread === thread);
    const body = paragraphs(...asked.map((request) => answerTo(request, outcome)), files);
    return { marker: `answer-${run.id}-${asked[0]?.id ?? ''}`, thread, body };
  });
}

function answerTo(request: ReviewRequest, outcome: RoundOutcome): string {
  const { thread, text, reply } = request;
  return paragraphs(
    thread === null && `> ${inert(shorten(oneLine(text), 150))}`,
    verdictOn(request, outcome),
    reply === null ? 'The writer did not say what it did about this.' : inert(reply),
  );
}

function verdictOn(
  { id, isQuestion, reply }: ReviewRequest,
  { run, commit, confirmed }: RoundOutcome,
): string {
  if (commit === null) return `**${id}: answered** for ${run.key}. No code was changed.`;
  const at = commit.slice(0, 8);
  if (confirmed.includes(id)) return `**${id}: done** in ${at}, as the critic of ${run.key} confirmed.`;
  if (isQuestion && reply !== null)
    return `**${id}: answered**, and not confirmed by the critic. ${run.key} is now at ${at}.`;
  return `**${id}: not confirmed** by the critic, so please check it. ${run.key} is now at ${at}.`;
}
