import { Bindings } from '../syntax/bindings.ts';
import {
  chain,
  entry,
  lastName,
  node,
  NOTHING,
  part,
  positional,
  print,
  truth,
  type Syntax,
} from '../syntax/tree.ts';
import { emptyTrace, type Mark, type TestCase } from './model.ts';
import { checksOf, type Place } from './place.ts';
import { rowsOf } from './tables.ts';
import { walk } from './walk.ts';

const SET_UP = /^(setUp(Class|Module)?|asyncSetUp|setup(_method|_class|_function|_module)?)$/;

interface Suite {
  titles: string[];
  decorators: Syntax[];
  /** The definitions that can run before a test: fixtures and set-up methods. */
  siblings: Syntax[];
  /** The marks that the test command leaves out with `-m "not …"`. */
  deselected: string[];
}

/** The tests that pytest or unittest would collect from a module. */
export function pythonTests(module: Syntax, start: Place, deselected: string[]): TestCase[] {
  return collect([module], start, { titles: [], decorators: [], siblings: [], deselected });
}

function collect(bodies: Syntax[], outer: Place, parent: Suite): TestCase[] {
  // As in Python itself, a later definition of a name replaces an earlier one.
  const defined = new Map<string, { syntax: Syntax; place: Place }>();
  const define = (syntax: Syntax, place: Place): void => {
    if (place.callers.length === 0)
      defined.set(syntax.kind === 'assign' ? print(part(syntax, 0)) : syntax.text, {
        syntax,
        place: { ...place, define: undefined },
      });
  };
  for (const body of bodies) walk(body, { ...outer, body, define });
  const assigned = (name: string): Syntax => {
    const statement = defined.get(name)?.syntax;
    return statement?.kind === 'assign' ? outer.bindings.resolve(part(statement, 1)) : NOTHING;
  };
  if (truth(assigned('__test__')) === false) return [];

  const functions = [...defined.values()]
    .map(({ syntax }) => syntax)
    .filter(({ kind }) => kind === 'function');
  if (parent.titles.length > 0)
    for (const method of functions) outer.bindings.set(`self.${method.text}`, method);
  const shared = assigned('pytestmark');
  const decorators = [...parent.decorators, ...(shared.kind === 'list' ? shared.parts : [shared])];

  return [...defined].flatMap(([name, { syntax, place }]) => {
    if (truth(assigned(`${name}.__test__`)) === false || syntax.kind === 'assign') return [];
    const own = syntax.parts.slice(2).map((one) => ({ ...place.bindings.resolve(one), line: one.line }));
    const suite = {
      ...parent,
      titles: [...parent.titles, name],
      decorators: [...decorators, ...own],
      siblings: [...parent.siblings, ...functions],
    };
    if (syntax.kind === 'function')
      return name.startsWith('test') && !own.some(isFixture) ? casesOf(syntax, place, suite) : [];
    const family = lineage(syntax, place.bindings);
    const inner = {
      ...place,
      bindings: new Bindings(place.bindings),
      trace: { ...emptyTrace(), marks: [...place.trace.marks] },
    };
    return isCollected(syntax, family)
      ? collect(
          family.map((one) => part(one, 1)),
          inner,
          suite,
        )
      : [];
  });
}

/** The class and those of its bases that can be seen, most distant first. */
function lineage(definition: Syntax, bindings: Bindings, seen: Syntax[] = []): Syntax[] {
  const bases = part(definition, 0)
    .parts.flatMap((base) => bindings.get(lastName(base)) ?? [])
    .filter((base) => base.kind === 'class' && base !== definition && !seen.includes(base));
  return [...bases.flatMap((base) => lineage(base, bindings, [...seen, definition])), definition];
}

function isCollected(definition: Syntax, family: Syntax[]): boolean {
  const bases = family.flatMap((one) => part(one, 0).parts).map(lastName);
  if (bases.some((base) => /Test|Case|Base/.test(base))) return true;
  return (
    definition.text.startsWith('Test') && !part(definition, 1).parts.some(({ text }) => text === '__init__')
  );
}

function isFixture(decorator: Syntax): boolean {
  return lastName(decorator) === 'fixture';
}

function casesOf(test: Syntax, outer: Place, suite: Suite): TestCase[] {
  const parameters = part(test, 0).parts.map(({ text }) => text);
  const preparations = suite.siblings.filter(
    ({ text, parts }) =>
      SET_UP.test(text) ||
      parts
        .slice(2)
        .some((one) => isFixture(one) && (parameters.includes(text) || entry(one, 'autouse') !== undefined)),
  );
  const prepared = { ...outer, trace: emptyTrace() };
  for (const one of preparations)
    walk(part(one, 1), { ...prepared, bindings: new Bindings(outer.bindings), body: one });

  const bindings = new Bindings(outer.bindings);
  for (const name of parameters) bindings.set(name, NOTHING);
  let cases = [{ place: { ...outer, bindings }, decorators: suite.decorators }];
  for (const table of suite.decorators.filter((one) => lastName(one) === 'parametrize')) {
    cases = cases.flatMap(({ place, decorators }) =>
      parametrised(table, place).map((row) => ({
        place: row.place,
        decorators: [...decorators, ...row.marks],
      })),
    );
  }
  const inherited = [...outer.trace.marks, ...prepared.trace.marks];
  const fixtureRows = preparations
    .flatMap((one) => one.parts.slice(2))
    .flatMap((one) => entry(outer.bindings.resolve(one), 'params') ?? []);
  for (const table of fixtureRows)
    cases = cases.flatMap((one) => rowsOf(table, one.place).map(({ place }) => ({ ...one, place })));

  return cases.map(({ place: row, decorators }) => {
    const place = { ...row, bindings: new Bindings(row.bindings), body: test, trace: emptyTrace() };
    walk(part(test, 1), place);
    const marks = [
      ...inherited,
      ...decorators.flatMap((one) => marksOf(one, suite.deselected, test.line)),
      ...place.trace.marks,
    ];
    return { titles: suite.titles, line: test.line, checks: checksOf(place, test.line), marks };
  });
}

function parametrised(decorator: Syntax, outer: Place): { place: Place; marks: Syntax[] }[] {
  const [names = entry(decorator, 'argnames') ?? NOTHING, table = entry(decorator, 'argvalues') ?? NOTHING] =
    positional(decorator);
  const columns =
    names.kind === 'list' ? names.parts.map(({ text }) => text) : names.text.split(/[\s,]+/).filter(Boolean);
  return rowsOf(table, outer).map(({ row, place }) => {
    const isParam = lastName(row) === 'param';
    const values = isParam
      ? node('list', '', positional(row))
      : columns.length === 1
        ? node('list', '', [row])
        : row;
    const bindings = new Bindings(place.bindings);
    bindings.bind(
      node(
        'list',
        '',
        columns.map((column) => node('name', column)),
      ),
      values,
    );
    const marks = (isParam ? entry(row, 'marks') : undefined) ?? NOTHING;
    return { place: { ...place, bindings }, marks: marks.kind === 'list' ? marks.parts : [marks] };
  });
}

function marksOf(decorator: Syntax, deselected: string[], testLine: number): Mark[] {
  const name = lastName(decorator);
  const line = decorator.line || testLine;
  if (chain(decorator).includes('mark') && deselected.includes(name))
    return [{ kind: 'deselected by the test command', condition: '', line }];
  const kind = /^(xfail|expectedFailure)$/.test(name)
    ? 'expected to fail'
    : /^skip/i.test(name)
      ? 'skipped'
      : undefined;
  if (kind === undefined) return [];
  const given = positional(decorator)[0] ?? entry(decorator, 'condition');
  if (name === 'skip' || given === undefined)
    return [{ kind, condition: /^(skip|xfail|expectedFailure)$/.test(name) ? '' : name, line }];
  const condition = name === 'skipUnless' ? node('operator', 'not', [given]) : given;
  return truth(condition) === false
    ? []
    : [{ kind, condition: truth(condition) === true ? '' : print(condition), line }];
}
