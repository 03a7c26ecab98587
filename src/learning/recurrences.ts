import { wholeWord } from '../knowledge/anchors.ts';
import { keywordsOf, sharedBy } from '../knowledge/keywords.ts';
import { areEnough, showsFault, type Citation, type Lesson } from './evidence.ts';
import type { HumanSignal } from './signal.ts';

const NAME = /[A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*\(?/g;
const TELLING_LINE_CHARACTERS = 20;

/** What code alone can see recur, the most definite first. */
export function recurrencesIn(evidence: Citation[]): Lesson[] {
  const faults = evidence.filter(showsFault);
  const said = (kind: HumanSignal['kind']): Citation[] =>
    evidence.filter(({ signal }) => signal.kind === kind);
  const lesson = (
    kind: Lesson['kind'],
    text: string,
    citations: Citation[],
    suspects: string[] = [],
  ): Lesson => ({
    kind,
    text,
    citations,
    suspects,
    isDrafted: false,
  });
  return [
    ...sharing(faults, suspectsIn).map(([name, group]) =>
      lesson('fault', wordsOf(group) ?? `People took ${name} out before they merged.`, group, [name]),
    ),
    ...alike(said('rejection')).map((group) => lesson('fault', wordsOf(group) ?? '', group)),
    ...alike(said('assumption')).map((group) => lesson('hint', wordsOf(group) ?? '', group)),
    ...alike(said('override')).map((group) =>
      lesson('hint', `Earlier work was stopped, and people answered: ${wordsOf(group)}`, group),
    ),
    ...sharing(faults, missedFiles).map(([path, group]) =>
      lesson('hint', `People had to change ${path} as well before they merged.`, group),
    ),
    ...sharing(faults, addedLines).map(([line, group]) =>
      lesson('pattern', `People added this line before they merged: ${line}`, group),
    ),
  ];
}

export function areAlike(a: string, b: string): boolean {
  const [first, second] = [keywordsOf(a), keywordsOf(b)];
  const shared = sharedBy(first, second);
  return a === b || (shared >= 2 && shared * 2 >= Math.min(first.size, second.size));
}

function alike(citations: Citation[]): Citation[][] {
  const telling = citations.filter(({ signal }) => keywordsOf(signal.text).size >= 2);
  return telling
    .map((seed) => telling.filter(({ signal }) => areAlike(seed.signal.text, signal.text)))
    .filter(areEnough)
    .toSorted((a, b) => b.length - a.length);
}

function sharing(citations: Citation[], keysOf: (signal: HumanSignal) => string[]): [string, Citation[]][] {
  const groups = new Map<string, Citation[]>();
  for (const citation of citations)
    for (const key of new Set(keysOf(citation.signal)))
      groups.set(key, [...(groups.get(key) ?? []), citation]);
  return [...groups].filter(([, group]) => areEnough(group)).toSorted(([, a], [, b]) => b.length - a.length);
}

/** The briefest of the people's own reasons, which is the least likely to be about one ticket alone. */
function wordsOf(group: Citation[]): string | undefined {
  const reasons = group.flatMap(({ signal }) => (signal.kind === 'edit' ? [] : [signal.text]));
  return reasons.toSorted((a, b) => a.length - b.length)[0];
}

/** Code in the agent's lines that the person named in their reason, or took out. */
function suspectsIn({ kind, text, artefact, edits }: HumanSignal): string[] {
  const written = artefact.flatMap(({ added }) => added.map((line) => line.text));
  if (kind === 'edit') {
    const kept = edits.flatMap(({ added }) => added).join('\n');
    const removed = edits.flatMap((edit) => edit.removed).filter((line) => written.includes(line));
    return codeNamesIn(removed).filter((name) => !wholeWord(name).test(kept));
  }
  const quoted = [...text.matchAll(/`([^`\n]{3,80})`/g)].map(([, code = '']) => code.replace(/\(\)$/, ''));
  return [
    ...quoted.filter((code) => code.trim().length >= 3 && written.some((line) => wholeWord(code).test(line))),
    ...codeNamesIn(written).filter((name) => wholeWord(name).test(text)),
  ];
}

/** Names that are called or spelled as no plain word is, so that "amount" in a reason is not taken for code. */
function codeNamesIn(lines: string[]): string[] {
  const names = lines
    .flatMap((line) => line.match(NAME) ?? [])
    .filter((name) => /[._(]|[a-z][A-Z]/.test(name));
  return [...new Set(names.map((name) => name.replace(/\($/, '')))].filter((name) => name.length > 3);
}

function missedFiles({ artefact, edits }: HumanSignal): string[] {
  return edits.map(({ path }) => path).filter((path) => !artefact.some((file) => file.path === path));
}

function addedLines({ edits }: HumanSignal): string[] {
  return edits
    .flatMap(({ added, removed }) => {
      const moved = new Set(removed.map((line) => line.trim()));
      return added.map((line) => line.trim()).filter((line) => !moved.has(line));
    })
    .filter((line) => line.length >= TELLING_LINE_CHARACTERS);
}
