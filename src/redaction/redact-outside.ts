/** Redacts outside text that has names of ours in it, or parts that code must still be able to read. */

import { mapStrings, redactOwn, type Redact } from './redact-all.ts';

const NAMES = [
  // A ticket's branch, or the gate's status.
  /\blanekeeper\/[\w.-]+/,
  // A lane branch, or an attachment.
  /\b[A-Z][A-Z0-9_]+-\d+-[\w.-]+/,
  // The project in any ticket's key.
  /\b[A-Z][A-Z0-9_]+(?=-\d)/,
  // A commit.
  /\b[0-9a-f]{40}\b/,
].map(({ source }) => source);

function literal(text: string): string {
  return text.replace(/[^\w-]/g, '\\$&');
}

/** Matches our branches, attachments, commits and projects, and those tickets' keys. */
export function ourNames(keys: string[]): RegExp {
  const literals = keys.map((key) => String.raw`\b${literal(key)}(?![\w-])`);
  return new RegExp([...literals, ...NAMES].join('|'), 'g');
}

/** For an error's message or a commit's subject. */
export function redactMessage(text: string, redact: Redact, keys: string[]): string {
  return redact(text, ourNames(keys));
}

/** For a command's line or output, or a review, which must go on naming the repository's files and modules. */
export function redactOutput(text: string, redact: Redact, keys: string[], paths: string[]): string {
  if (redact(text) === text) return text;
  return redact(text, new RegExp([ourNames(keys).source, ...mentionsOf(paths, redact)].join('|'), 'g'));
}

/** Patterns for a word that redaction would take out of a path, beside its neighbour: `shop.payments`, `payments.py`. */
function mentionsOf(paths: string[], redact: Redact): string[] {
  const kept = new Set(redact(paths.join('\n')).split('\n'));
  const pairs = paths
    .filter((path) => !kept.has(path))
    .map((path) => path.split(/[./]/).map(literal))
    .flatMap((parts) => parts.slice(1).map((part, index) => `${parts[index]}[./]${part}`));
  return [...new Set(pairs)].filter((pair) => redact(pair) !== pair);
}

const DIFF_HEADER =
  /^(?:diff --git |index [0-9a-f]+\.\.|--- "?a\/|\+\+\+ "?b\/|(?:rename|copy) (?:from|to) |Binary files ).*/;

export function redactDiff(diff: string, redact: Redact): string {
  if (redact(diff) === diff) return diff;
  const paths = Array.from(diff.matchAll(/^(?:--- a|\+\+\+ b)\/(.*)/gm), ([, path = '']) => path);
  return redact(diff, new RegExp([DIFF_HEADER.source, ...mentionsOf(paths, redact)].join('|'), 'gm'));
}

export function redactedDiffOf(changes: { patch: string }[], redact: Redact): string {
  return redactDiff(changes.map(({ patch }) => patch).join(''), redact);
}

// No other command has enough letters to be taken for a credential.
const COMMAND = /@agent[\s*_:,\-–—]*override/gi;

export function redactComment(body: string, redact: Redact): string {
  return redact(body, COMMAND);
}

/** The fields of agents' answers that hold a path, an id, a test's name or one of a fixed set of words. */
const ANSWER_NAMES = [
  'anchor|blastRadius|file|files|name|needsFiles',
  'dimension|drop|holds|id|runs|winner',
  'decision|depth|flow|impact|severity|verdict',
].join('|');
const STRING = String.raw`"(?:[^"\\\n]|\\.){0,1000}"`;
const ID = String.raw`"[\w.-]{1,100}"`;
const listOf = (item: string): string => String.raw`\[(?:\s*${item}\s*,?){0,1000}`;
const ANSWER_STRUCTURE = new RegExp(
  [
    String.raw`"(?:${ANSWER_NAMES})"\s*:\s*(?:${STRING}|${listOf(STRING)})`,
    // These list ids in some answers and sentences in others.
    String.raw`"(?:criteria|requirements)"\s*:\s*${listOf(ID)}`,
    String.raw`${ID}(?=\s*:)`,
  ].join('|'),
  'g',
);

/** For an agent's final message. Its JSON keeps its keys and the fields named above; any other field is free text. */
export function redactAnswer(text: string, redact: Redact): string {
  return redact(text, ANSWER_STRUCTURE);
}

/** A copy of a JSON value in which every string is outside text, except in the fields that are `ours`. */
export function redactFields(value: unknown, redact: Redact, ours: string[]): unknown {
  return mapStrings(value, (text, field) => {
    if (ours.includes(field)) return redactOwn(text, redact);
    return field === 'diff' || field === 'patch' ? redactDiff(text, redact) : redact(text);
  });
}
