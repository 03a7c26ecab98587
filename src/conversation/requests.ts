import { excerpt, shorten } from '../basics/markdown.ts';
import type { Remark } from '../ports/forge.ts';
import type { ReviewRequest } from '../run/parts/release.ts';
import { isBareCommand } from '../run/steering/read-command.ts';
import { earlierInThread, isQuestion } from './meaning.ts';
import type { Triage } from './triage.ts';

export const REQUEST_CHARACTERS = 10_000;
const CONTEXT_CHARACTERS = 2000;

function spoken(remarks: Remark[]): string {
  return remarks
    .map(
      ({ by, author, text }) =>
        `${by === 'us' ? 'Lanekeeper' : author}: ${text.replace(/^\[\/\/\]: #.*/gm, '').trim()}`,
    )
    .join('\n\n');
}

/** Numbers a round's requests after the `earlier` ones. `all` is the whole conversation. */
export function requestsFrom(
  { groups, triggers }: Triage,
  {
    all,
    earlier,
    pullRequest,
    redact,
  }: { all: Remark[]; earlier: ReviewRequest[]; pullRequest: number; redact: (text: string) => string },
): ReviewRequest[] {
  const last = Number(earlier.at(-1)?.id.slice(1) ?? 0);
  return groups.flatMap((group, index): ReviewRequest[] => {
    const [first] = group;
    if (!first) return [];
    const { thread, file, line } = first;
    const authors = [...new Set(group.map(({ author }) => author))];
    const text =
      authors.length === 1 ? group.map((remark) => remark.text.trim()).join('\n\n') : spoken(group);
    return [
      {
        id: `C${last + index + 1}`,
        pullRequest,
        thread,
        file,
        line,
        author: redact(authors.join(' and ')),
        at: Math.max(...group.map(({ at }) => at)),
        text: excerpt(redact(text), REQUEST_CHARACTERS),
        context: excerpt(redact(spoken(earlierInThread(first, all))), CONTEXT_CHARACTERS),
        isQuestion:
          group.some((remark) => isQuestion(remark.text)) &&
          group.every((remark) => isQuestion(remark.text) || isBareCommand(remark.text)),
        isFromBot: triggers.every(({ by }) => by === 'bot'),
        reply: null,
        isOpen: true,
      },
    ];
  });
}

/** Only the critic may call a request done, so the writer's own claim is taken off. */
const CLAIM = /^\W*(?:all |it is |it's )?(?:done|fixed|addressed)(?:[.,:;!*_]+|\s+[-–—]|$)\s*/i;

/** A writer that knows nothing of `replies` answers a lone question in its final message, which is `prose`. */
export function withReplies(
  requests: ReviewRequest[],
  replies: { id: string; text: string }[],
  prose: string,
): ReviewRequest[] {
  const isAlone = requests.filter(({ isOpen }) => isOpen).length === 1;
  return requests.map((request) => {
    const said =
      replies.findLast(({ id }) => id === request.id)?.text ?? (isAlone && request.isQuestion ? prose : '');
    const reply = shorten(said.trim().replace(CLAIM, ''), REQUEST_CHARACTERS / 2);
    return request.isOpen && reply !== '' ? { ...request, reply } : request;
  });
}
