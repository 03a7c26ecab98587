import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';

/** A node of Lezer's tree, with its own text and without comments. */
export interface Raw {
  type: string;
  source: string;
  line: number;
  children: Raw[];
}

/** Valid Python that Lezer's grammar refuses, and an equivalent on the same lines that it accepts. */
const RESPELLINGS: [RegExp, string][] = [
  [/^\uFEFF|\r(?=\n)|\f/g, ''],
  [/\byield(?=[ \t]*($|[#)]))/gm, 'yield None'],
  [/(?<![\w.])(\d+\.)(?=[\s,)\]}:*/+-])/g, '$10'],
  [/\b(return|in|yield) \*/g, '$1 '],
  [/^([ \t]*(?:async )?with .* as )(?:[([][\w, *()]+[)\]]|\w+[.[][\w.[\]"']+)(?=[:,])/gm, '$1_'],
  [/^([ \t]*case .*\w)\(\)(?=[ :])/gm, '$1(_)'],
];

/** Lezer often misreads `with (a as b, c):`, so it is given `with _(a, c):`. */
const BRACKETED_WITH = /^[ \t]*(async )?with \([^]{0,4000}?\):/gm;

export function readPython(original: string): { root: Raw; errorLines: number[] } {
  const respelled = RESPELLINGS.reduce((text, [from, to]) => text.replace(from, to), `${original}\n`);
  const source = respelled.replace(BRACKETED_WITH, (head) =>
    head.replace('(', '_(').replace(/ as \w+(?=\s*[,)#])/g, ''),
  );
  const errorLines: number[] = [];
  let line = 1;
  let counted = 0;

  function read(from: SyntaxNode): Raw {
    for (; counted < from.from; counted += 1) if (source[counted] === '\n') line += 1;
    const raw: Raw = { type: from.name, source: source.slice(from.from, from.to), line, children: [] };
    if (from.type.isError) errorLines.push(line);
    for (let child = from.firstChild; child !== null; child = child.nextSibling) {
      if (child.name !== 'Comment') raw.children.push(read(child));
    }
    return raw;
  }
  return { root: read(parser.parse(source).topNode), errorLines };
}

const ESCAPES: Record<string, string> = {
  n: '\n',
  r: '\r',
  t: '\t',
  f: '\f',
  v: '\v',
  0: '\0',
  '\n': '',
  '\\': '\\',
  '"': '"',
  "'": "'",
};

export function stringValue(literal: string): string {
  const [, prefix = '', , body = literal] = /^(\w*)("""|'{3}|"|')([^]*)\2$/.exec(literal) ?? [];
  if (/r/i.test(prefix)) return body;
  return body.replace(
    /\\(?:(x[\da-f]{2}|u[\da-f]{4})|([^]))/gi,
    (whole, code?: string, letter: string = '') =>
      code === undefined
        ? (ESCAPES[letter] ?? whole)
        : String.fromCodePoint(Number.parseInt(code.slice(1), 16)),
  );
}

export function splitAt(raws: Raw[], type: string): Raw[][] {
  const groups: Raw[][] = [[]];
  for (const raw of raws) {
    if (raw.type === type) groups.push([]);
    else groups.at(-1)?.push(raw);
  }
  return groups.filter((group) => group.length > 0);
}

/** The clauses of a compound statement: each one's keyword, what follows it, and its body. */
export function clausesOf({ children }: Raw): { keyword: string; head: Raw[]; body: Raw }[] {
  const rest = children.filter(({ type }) => type !== 'async');
  let start = 0;
  return rest.flatMap((body, index) => {
    if (body.type !== 'Body') return [];
    const [keyword, ...head] = rest.slice(start, index);
    start = index + 1;
    return [{ keyword: keyword?.type ?? '', head, body }];
  });
}
