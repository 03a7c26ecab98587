import { posix } from 'node:path';
import { Bindings } from '../syntax/bindings.ts';
import { languageOf } from '../syntax/parse.ts';
import { descendants, NOTHING, part, type Syntax } from '../syntax/tree.ts';
import { isNamedAsTest } from './discovery.ts';
import { javascriptTests } from './javascript-tests.ts';
import type { TestCase } from './model.ts';
import { startOf, type Place } from './place.ts';
import { pythonTests } from './python-tests.ts';
import { walk } from './walk.ts';
import { follow } from './walk-call.ts';

const SUPPORT_MODULE = /(^|[./_-])(tests?|testing|conftest|helpers?|support|assertions)([./_-]|$)/;

/** One side of one changed file. */
export interface Source {
  path: string;
  /** The same on both sides of a change, a rename included. */
  id: number;
  tree: Syntax;
}

export interface Test extends TestCase {
  source: Source;
  /** A function in a support file, which tests outside the change may rely on to assert. */
  isHelper: boolean;
}

export function readTests(source: Source, others: Source[], deselected: string[]): Test[] {
  const isPython = languageOf(source.path) === 'python';
  const start = startIn(source, others);
  const cases = isPython ? pythonTests(source.tree, start, deselected) : javascriptTests(source.tree, start);
  const functions = isNamedAsTest(source.path) ? [] : functionsOf(source.tree);
  // A function that declares tests is a shared suite, which files outside the change may run.
  const declared = functions.map(([, one]) =>
    isPython ? [] : javascriptTests(part(one, 1), startOf(one, start.bindings)),
  );
  const suites = cases.length === 0 ? declared.flat() : [];
  const helpers = functions
    .filter((_, index) => declared[index]?.length === 0)
    .map(([name, one]): Test => {
      const place = startOf(one, start.bindings, start.unseenHelpers);
      follow(one, NOTHING, place, walk);
      // An exception is how support code reports trouble of every kind, so only a helper named for it is asserting.
      const asserts =
        /assert|expect|verify|check|ensure|should/i.test(name) ||
        descendants(one).some(({ kind, text }) => kind === 'assert' || /^(assert|expect$)/.test(text));
      return {
        titles: [name],
        line: one.line,
        checks: asserts ? place.trace.checks : [],
        marks: place.trace.marks,
        source,
        isHelper: true,
      };
    });
  return [...merged([...cases, ...suites]).map((one) => ({ ...one, source, isHelper: false })), ...helpers];
}

function functionsOf(syntax: Syntax): [name: string, definition: Syntax][] {
  if (syntax.kind === 'function') return [[syntax.text, syntax]];
  if (syntax.kind === 'assign' && part(syntax, 1).kind === 'function')
    return [[part(syntax, 0).text, part(syntax, 1)]];
  return syntax.kind === 'block' || syntax.kind === 'class' ? syntax.parts.flatMap(functionsOf) : [];
}

/** Helpers and tables that are imported from another file of the change are followed into that file. */
function startIn(source: Source, others: Source[]): Place {
  const bindings = new Bindings();
  const unseen = new Set<string>();
  const seen = new Set<Source>([source]);
  for (const statement of descendants(source.tree).filter(({ kind }) => kind === 'import')) {
    const [module, name] = [part(statement, 0).text, part(statement, 1).text];
    const stems = [
      module
        .replace(/\.[cm]?[jt]sx?$/, '')
        .split(/[./]/)
        .at(-1),
      name,
    ];
    const origin = others.find(
      ({ path }) => languageOf(path) === languageOf(source.path) && stems.includes(stemOf(path)),
    );
    if (origin === undefined) {
      if (SUPPORT_MODULE.test(module)) unseen.add(statement.text);
      continue;
    }
    if (!seen.has(origin)) walk(origin.tree, { ...startOf(origin.tree, bindings), bindings });
    seen.add(origin);
    for (const [member, definition] of functionsOf(origin.tree))
      bindings.set(`${statement.text}.${member}`, definition);
  }
  return startOf(source.tree, bindings, unseen);
}

function stemOf(path: string): string {
  const { name, dir } = posix.parse(path);
  return name === 'index' || name === '__init__' ? posix.basename(dir) : name;
}

/** The rows of a table are one test. */
function merged(cases: TestCase[]): TestCase[] {
  const byTitle = new Map<string, TestCase>();
  for (const one of cases) {
    const key = one.titles.join('\0');
    const test = byTitle.get(key) ?? { ...one, checks: [], marks: [] };
    test.checks.push(...one.checks);
    test.marks.push(...one.marks);
    byTitle.set(key, test);
  }
  return [...byTitle.values()];
}
