import { shorten } from '../../basics/markdown.ts';
import { withLaneLock } from '../../branches/branches.ts';
import { forgeIn, workIn } from '../../branches/context.ts';
import { requestsFrom } from '../../conversation/requests.ts';
import { triage, type Triage } from '../../conversation/triage.ts';
import type { LineNote, Remark, Reply } from '../../ports/forge.ts';
import type { Note } from '../../ports/tracker.ts';
import type { Signal } from '../../run/parts/history.ts';
import type { KnownPullRequest } from '../../run/parts/release.ts';
import { BOT_ROUNDS, REVIEW_BY } from '../../run/requests.ts';
import type { StepResult } from '../../run/step-result.ts';
import { isOurs, redacted, type PullRequestPart, type SharedEvent } from './pull-request-events.ts';

/** What the conversation asks of this run, beside the other tickets on the pull request. */
export function triageFor(event: SharedEvent, known: KnownPullRequest, remarks: Remark[]): Triage {
  const { context, siblings } = event;
  const all = siblings.flatMap(({ release }) => release.pullRequest ?? []);
  return triage(remarks, {
    seen: new Set(triggersOf(known)),
    seenByAny: new Set(all.flatMap(triggersOf)),
    taken: new Set(takenByAny(event, remarks)),
    shareOf: (unanswered) => shareOf(event, unanswered),
    botsMayAsk: (context.run.budget.counters[BOT_ROUNDS.counter] ?? 0) < BOT_ROUNDS.times,
  });
}

export function triggersOf({ reworking, reworked }: KnownPullRequest): string[] {
  return [...reworked, ...reworking];
}

/** Release 0.1.0 noted only the reviews that it took, each of which covered what was said until then. */
function takenByAny({ siblings }: SharedEvent, remarks: Remark[]): string[] {
  const taken = siblings.flatMap(({ release: { pullRequest } }) => {
    if (!pullRequest || pullRequest.taken) return pullRequest?.taken ?? [];
    const until = remarks.findLast(({ id }) => triggersOf(pullRequest).includes(id))?.at ?? -1;
    return remarks.filter(({ at }) => at <= until).map(({ id }) => id);
  });
  return [...new Set(taken)];
}

/** A comment on a ticket's file belongs to that ticket. Other comments follow those, or else the files that they name. */
function shareOf(event: SharedEvent, unanswered: Remark[]): Remark[] {
  const owned = unanswered.filter(({ file }) =>
    event.siblings.some(({ release }) => release.landing?.files.includes(file ?? '')),
  );
  const mine = owned.filter(({ file }) => isOurs(event, (other) => other === file));
  const leads =
    owned.length > 0
      ? mine.length > 0
      : isOurs(event, (file) => unanswered.some(({ text }) => text.includes(file)));
  return unanswered.filter((remark) => (owned.includes(remark) ? mine.includes(remark) : leads));
}

/** Posts the notes that this run has not posted before. Gives the markers of all that it has. */
export async function sayOnPullRequest(
  { context, repository }: SharedEvent,
  { number, said }: KnownPullRequest,
  { replies, notes = [] }: { replies: Reply[]; notes?: LineNote[] },
): Promise<string[]> {
  const isNew = ({ marker }: Note): boolean => !said.includes(marker);
  const unsaid = [...replies, ...notes].filter(isNew);
  if (unsaid.length === 0) return said;
  const forge = forgeIn(context, repository);
  await withLaneLock(context, repository, workIn(context.run).laneBranch, async () => {
    await forge.ensureLineNotes(number, notes.filter(isNew));
    await forge.ensureReplies(number, replies.filter(isNew));
  });
  return [...said, ...unsaid.map(({ marker }) => marker)];
}

export function afterTriage(
  event: SharedEvent,
  known: KnownPullRequest,
  remarks: Remark[],
  { groups, seen }: Triage,
): KnownPullRequest {
  const taken = [...takenByAny(event, remarks), ...groups.flat().map(({ id }) => id)];
  return { ...known, taken, reworking: [], reworked: [...triggersOf(known), ...seen] };
}

/** The round that those requests start. Null when there are none. */
export async function reworkRejection(
  event: SharedEvent,
  pullRequest: number,
  all: Remark[],
  triaged: Triage,
): Promise<StepResult<PullRequestPart> | null> {
  const { run, clock } = event.context;
  const earlier = run.release.requests;
  const requests = requestsFrom(triaged, {
    all,
    earlier,
    pullRequest,
    redact: (text) => redacted(event, text),
  });
  if (requests.length === 0) return null;

  const names = redacted(event, [...new Set(triaged.triggers.map(({ author }) => author))].join(' and '));
  const onlyAsks = requests.every(({ isQuestion }) => isQuestion);
  const isFromBot = requests.every((request) => request.isFromBot);
  const peoples = requests.filter(
    ({ isQuestion }, index) => !isQuestion && triaged.groups[index]?.some(({ by }) => by === 'person'),
  );
  const signals = [...new Set(peoples.map(({ author }) => author))].map((author): Signal => {
    const said = peoples
      .filter((request) => request.author === author)
      .map(({ file, text }) => (file ? `${file}: ${text}` : text));
    return { kind: 'rejection', commit: event.head, at: clock.now(), author, text: said.join('\n\n') };
  });
  const peoplesCause = onlyAsks ? 'question' : 'rework';
  return {
    kind: 'rejected',
    cause: isFromBot ? 'botRework' : peoplesCause,
    reason: `${names} ${onlyAsks ? 'asked a question' : 'requested changes'} on the pull request.`,
    findings: requests.map(({ id, author, file, line, text }) => ({
      source: `${REVIEW_BY}${author}`,
      severity: 'blocking',
      ...(file !== null && { file }),
      ...(line !== null && { line }),
      text: `${id}: ${shorten(text, 300)}`,
    })),
    tree: await event.repository.treeOf(event.head),
    changes: {
      history: { round: run.history.round + 1, signals: [...run.history.signals, ...signals] },
      release: { requests: [...earlier, ...requests] },
    },
  };
}
