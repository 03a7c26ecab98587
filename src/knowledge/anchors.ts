import { digest } from '../basics/digest.ts';
import { tidyPath } from '../basics/paths.ts';
import { isKnowledge, type Files } from './files.ts';
import type { Anchor } from './node.ts';

/** `PATH`, or `PATH#NAME`, or pytest's `PATH::CLASS::NAME`. */
export function anchorFrom(written: string): Anchor {
  const [, path = written, name = ''] = /^(.*?)(?:#|::(?:.*::)?)(.*)$/.exec(written) ?? [];
  return { path: tidyPath(path), ...(name.trim() !== '' && { at: name.trim() }) };
}

export function nameOf({ path, at }: Anchor): string {
  return at === undefined ? path : `${path}#${at}`;
}

/** Gives the digest of each anchor's code as it is now, or null where that code is gone. */
export async function digestsIn(files: Files, anchors: Anchor[]): Promise<(anchor: Anchor) => string | null> {
  const wanted = new Set(anchors.map(({ path }) => path));
  const documents = await files.read(files.paths.filter((path) => wanted.has(path) && !isKnowledge(path)));
  const texts = new Map(documents.map(({ name, text }) => [name, text]));
  return ({ path, at }) => {
    const text = texts.get(path);
    if (text === undefined) return null;
    // Line endings and blank lines differ between checkouts and formatters, and mean nothing.
    const lines = text
      .replace(/^\uFEFF/, '')
      .split('\n')
      .map((line) => line.trimEnd())
      .filter(Boolean);
    const code = at === undefined ? lines : blocksNaming(lines, at);
    return at !== undefined && code.length === 0 ? null : digest(code);
  };
}

/** The anchors with the digests of their code as it is now. Null when any of that code is gone. */
export async function pinned(files: Files, anchors: Anchor[]): Promise<Anchor[] | null> {
  const digestOf = await digestsIn(files, anchors);
  const found = anchors.flatMap((anchor) => {
    const now = digestOf(anchor);
    return now === null ? [] : [{ ...anchor, digest: now }];
  });
  return found.length === anchors.length ? found : null;
}

/** Indentation marks a block in nearly every language. Every mention counts, since the first may be only an import. */
function blocksNaming(lines: string[], name: string): string[] {
  const mention = wholeWord(name);
  const depth = (line: string): number => line.length - line.trimStart().length;
  return lines.flatMap((first, start) => {
    if (!mention.test(first)) return [];
    const isInside = (line: string): boolean =>
      depth(line) > depth(first) || (depth(line) === depth(first) && /^\s*[{)\]}]/.test(line));
    const end = lines.findIndex((line, index) => index > start && !isInside(line));
    // A decorator can skip a test or change its cases.
    const above = lines.findLastIndex((line, index) => index < start && !/^\s*(@|#\[)/.test(line));
    return lines.slice(above + 1, end === -1 ? undefined : end);
  });
}

/** Matches that very text, but not as part of a longer name. */
export function wholeWord(text: string): RegExp {
  const escaped = text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(`${/^\w/.test(text) ? '\\b' : ''}${escaped}${/\w$/.test(text) ? '\\b' : ''}`);
}
