import { isDocumentation, isGenerated, isTestFile } from '../../basics/file-kinds.ts';
import { pathMatcher } from '../../basics/paths.ts';
import type { Line } from '../../ports/file-change.ts';
import { createSecretFinder, type SecretMatch } from '../../redaction/secret-patterns.ts';
import { isCommonPassword } from '../../redaction/secret-values.ts';
import { blockingFindings, type Finding, type Objection } from '../../run/finding.ts';

const REMEDY =
  'Read it from the environment instead, and revoke it if it is real. If it is harmless, a person can list it under `secrets.allow` in the config.';

export interface AddedText {
  path: string;
  added: Line[];
  /** Matches what we wrote, where a known credential that is an ordinary word does not count. */
  ours?: RegExp;
}

/** `paths` are the repository's. Code has to use the words in them, even one that is also a `known` credential. */
export async function guardSecrets(
  files: AddedText[],
  options: { allow: string[]; known: string[]; paths?: string[] },
): Promise<Finding[]> {
  const isAllowedPath = pathMatcher(options.allow);
  const findSecrets = createSecretFinder(options.known);
  const isInCommonUse = (word: string): boolean =>
    isCommonPassword(word) || (options.paths ?? []).some((path) => path.includes(word));
  const objections: Objection[] = [];
  for (const { path, added, ours } of files.filter(
    (file) => file.added.length > 0 && !isAllowedPath(file.path),
  )) {
    const { secretlintMatches } = await import('./secretlint.ts');
    const text = added.map((line) => line.text).join('\n');
    const matches = [...findSecrets(text, ours), ...(await secretlintMatches(text))].filter(
      (found) =>
        (found.confidence === 'ordinary'
          ? !isInCommonUse(text.slice(found.start, found.end))
          : countsIn(path, found)) && !options.allow.some((value) => liesWithin(found, value, text)),
    );
    objections.push(
      ...byLine(matches, added).map(([line, kind]) => ({
        file: path,
        line,
        text: `This line adds ${kind}.`,
        remedy: REMEDY,
      })),
    );
  }
  return blockingFindings('secrets', objections);
}

function countsIn(path: string, { confidence }: SecretMatch): boolean {
  if (confidence !== 'plausible') return confidence === 'certain';
  return !isTestFile(path) && !isDocumentation(path) && !isGenerated(path);
}

/** An allowed value may be the credential alone, or the whole URL or key that holds it. */
function liesWithin({ start, end }: SecretMatch, value: string, text: string): boolean {
  return (
    value.length >= end - start &&
    text.slice(Math.max(0, end - value.length), start + value.length).includes(value)
  );
}

/** One kind for each line, and one line for a credential that fills several. */
function byLine(matches: SecretMatch[], added: Line[]): [line: number, kind: string][] {
  const waiting = matches.toSorted((a, b) => a.start - b.start).reverse();
  const kinds = new Map<number, string>();
  let lineEnd = 0;
  for (const { number, text } of added) {
    lineEnd += text.length + 1;
    for (let next = waiting.at(-1); next !== undefined && next.start < lineEnd; next = waiting.at(-1)) {
      if (!kinds.has(number)) kinds.set(number, next.kind);
      waiting.pop();
    }
  }
  return [...kinds].filter(([line, kind]) => kind !== 'a private key' || kinds.get(line - 1) !== kind);
}
