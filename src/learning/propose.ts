import { posix } from 'node:path';
import { digest } from '../basics/digest.ts';
import { isDocumentation, isTestFile } from '../basics/file-kinds.ts';
import { countOf, oneLine, shorten } from '../basics/markdown.ts';
import { wholeWord } from '../knowledge/anchors.ts';
import {
  appliesItself,
  LearnedChange,
  LINE_CHARACTERS,
  type Mechanism,
} from '../knowledge/learned/change.ts';
import { hitsOf } from '../knowledge/learned/guard.ts';
import { hasRoomFor, overBudget } from '../knowledge/learned/lessons.ts';
import { areEnough, type Citation, type Lesson } from './evidence.ts';
import { asksForLeniency } from './loosening.ts';
import { areAlike } from './recurrences.ts';
import type { RunRecord } from './run-record.ts';

export const RECORDS_NEEDED = 10;

/** One lane's records and changes. */
export interface Past {
  lane: string;
  records: RunRecord[];
  changes: LearnedChange[];
}

type Choice = Pick<LearnedChange, 'mechanism' | 'why' | 'forbids'>;

/** Turns lessons into changes, spending each signal once. `declined` says why a lesson led to none. */
export function proposalsFor(
  lessons: Lesson[],
  past: Past,
  now: Date,
): { made: LearnedChange[]; declined: string[] } {
  const made: LearnedChange[] = [];
  const declined = new Set<string>();
  for (const whole of lessons) {
    const spent = new Set(made.flatMap(({ citations }) => citations.map(({ signal }) => signal)));
    const lesson = {
      ...whole,
      text: shorten(oneLine(whole.text), LINE_CHARACTERS),
      citations: whole.citations.filter(({ signal }) => !spent.has(signal.id)),
    };
    if (!areEnough(lesson.citations)) continue;
    const changes = [...past.changes, ...made];
    for (const choice of choicesFor(lesson, { ...past, changes })) {
      const change = typeof choice === 'string' ? choice : changeFor(lesson, choice, past.lane, now);
      if (typeof change === 'string') declined.add(`"${lesson.text}": ${change}`);
      else if (appliesItself(change.mechanism) && !hasRoomFor(change, changes))
        declined.add(`"${lesson.text}": ${overBudget(change)}`);
      else made.push(change);
    }
  }
  return { made, declined: [...declined] };
}

/** The cheapest mechanism that works: a guard, else a prompt line, and a rule once that line has failed. */
function choicesFor(lesson: Lesson, { records, changes }: Past): (Choice | string)[] {
  const { kind, text, citations, suspects, isDrafted } = lesson;
  const isOpen = ({ status }: LearnedChange): boolean => status !== 'reverted';
  const guards = suspects.map((suspect) => guardFor(suspect, citations, records));
  const guard = guards.find((one) => typeof one !== 'string');
  if (guard) {
    const twin = changes.find(
      (change) => isOpen(change) && digest([change.forbids]) === digest([guard.forbids]),
    );
    return [twin ? `${twin.id} covers it.` : guard];
  }
  if (asksForLeniency(text)) return ['It asks for less checking, and nothing learned may loosen a control.'];

  const earlier = (mechanism: Mechanism): LearnedChange[] =>
    changes.filter((change) => change.mechanism === mechanism && change.text === text);
  // What a person has reverted does not apply itself again.
  const advice = (mechanism: Mechanism): Choice[] =>
    isDrafted || earlier(mechanism).length > 0
      ? []
      : [{ mechanism, why: 'It is advice, and applies itself.' }];
  if (kind !== 'fault') return advice(kind);

  const alike = changes.filter((change) => areAlike(change.text, text));
  const noGuard =
    guards.find((one) => typeof one === 'string') ??
    'The corrections name no code that a guard could look for.';
  const [rule, prompt] = ['rule', 'prompt'].map((mechanism) =>
    alike.find((change) => isOpen(change) && change.mechanism === mechanism),
  );
  if (rule) return [`${rule.id} covers it.`];
  if (!prompt) {
    const isListed = alike.some(({ mechanism }) => mechanism === 'checklist');
    return [{ mechanism: 'prompt', why: noGuard }, ...(isListed ? [] : advice('checklist'))];
  }
  const hasFailed =
    prompt.status === 'active' && areEnough(citations.filter(({ signal }) => signal.at > prompt.since));
  if (!hasFailed) return [`${prompt.id} covers it.`];
  return [
    {
      mechanism: 'rule',
      why: `${noGuard} It came back three times in spite of the prompt line ${prompt.id}.`,
    },
  ];
}

/** A guard works when it fires on all the corrected work and on nothing that people merged. Else, why it does not. */
function guardFor(text: string, citations: Citation[], records: RunRecord[]): Choice | string {
  const extensions = citations
    .flatMap(({ signal }) => signal.artefact)
    .filter(({ path }) => !isTestFile(path) && !isDocumentation(path))
    .filter(({ added }) => added.some((line) => wholeWord(text).test(line.text)))
    .map(({ path }) => posix.extname(path));
  const forbids = { text, extensions: [...new Set(extensions)].toSorted() };
  const missed = citations.find(({ signal }) => hitsOf(forbids, signal.artefact).length === 0);
  if (missed) return `A guard against ${text} would not have caught ${missed.record.run}.`;
  const merged = records.filter((record) => record.merged !== null);
  const blamed = merged.find((record) => hitsOf(forbids, record.merged ?? []).length > 0);
  if (blamed) return `A guard against ${text} would have stopped ${blamed.run}, which people merged.`;
  const why = `Forbidding ${text} stops all the cited work, and none of ${countOf(merged.length, 'merged run')}.`;
  return { mechanism: 'guard', forbids, why };
}

function changeFor(
  { text, citations }: Lesson,
  choice: Choice,
  lane: string,
  now: Date,
): LearnedChange | string {
  const isAdvice = appliesItself(choice.mechanism);
  const slipped = citations.find(({ signal }) => signal.artefact.length > 0);
  if (!isAdvice && !slipped)
    return 'The corrected commits were gone before they were recorded, so it has no golden case.';
  const cited = citations.map(({ record, signal }) => ({ run: record.run, signal: signal.id }));
  return LearnedChange.parse({
    version: 1,
    id: `LRN-${digest([lane, choice.mechanism, cited]).slice(0, 8)}`,
    lane,
    ...choice,
    status: isAdvice ? 'active' : 'proposed',
    since: now.toISOString(),
    text,
    citations: cited,
    case:
      isAdvice || !slipped
        ? null
        : {
            run: slipped.record.run,
            summary: slipped.record.summary,
            said: slipped.signal.text,
            artefact: slipped.signal.artefact,
          },
  });
}
