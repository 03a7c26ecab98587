import { Bindings, CONTEXT } from '../syntax/bindings.ts';
import {
  callOf,
  chain,
  descendants,
  entry,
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
import { follow, functionOf } from './walk-call.ts';

const TEST = /^[xf]?(it|test|specify)$/;
const SUITE = /^[xf]?(describe|suite|context)$/;
const HOOK = /^(before|beforeEach|beforeAll)$/;
const MODIFIER =
  /^(skip|only|todo|fails|failing|fixme|skipIf|runIf|each|for|concurrent|sequential|serial|parallel|shuffle|extend|describe)$/;
const MARKS: [RegExp, Mark['kind']][] = [
  [/^(skip|todo|fixme|x(it|test|describe|specify|context))$/, 'skipped'],
  [/^(fails|failing|expectFailure)$/, 'expected to fail'],
  [/^(only|fit|fdescribe)$/, 'focused'],
];

interface Suite {
  titles: string[];
  /** One list for each enclosing suite. A hook can add to it after the suite's tests are declared. */
  marks: Mark[][];
}

/** The tests that vitest, jest or node:test would find on running `code`. */
export function javascriptTests(code: Syntax, start: Place): TestCase[] {
  const found: (Omit<TestCase, 'marks'> & Pick<Suite, 'marks'>)[] = [];

  const declareIn =
    (suite: Suite) =>
    (written: Syntax, outer: Place): boolean => {
      const callee = calleeOf(written, outer);
      const line = outer.line ?? written.line;
      const names = chain(callee.kind === 'if' ? part(callee, 1) : callee);
      const [root = '', ...modifiers] = names;
      const body = written.parts
        .slice(1)
        .map((one) => functionOf(one, outer))
        .find((one) => one !== undefined);
      if (HOOK.test(root) && body !== undefined) {
        const trace = emptyTrace();
        follow(body, node('call', '', [NOTHING, CONTEXT]), { ...outer, trace }, walk);
        suite.marks.at(-1)?.push(...trace.marks);
        return true;
      }
      const isSuite = SUITE.test(root) || modifiers.includes('describe');
      const isUnfinished =
        callee.kind !== 'call' && /^(each|for|skipIf|runIf|extend)$/.test(names.at(-1) ?? '');
      if ((!isSuite && !TEST.test(root)) || isUnfinished || !modifiers.every((name) => MODIFIER.test(name)))
        return false;

      const title = part(written, 1);
      const titles = [
        ...suite.titles,
        title.kind === 'string' || title.kind === 'other' ? title.text : print(title),
      ];
      const options = written.parts
        .slice(2)
        .filter((one) => one !== body)
        .map((one) => outer.bindings.resolve(one));
      const own = marksOf(callee, options, line);
      const table = callOf(callee, /^(each|for)$/);
      // The body may be wrapped, as in `test('title', withServer(async () => …))`.
      const action =
        body ?? (written.parts.length > 2 ? node('function', '', [NOTHING, part(written, -1)]) : undefined);
      if (action === undefined) return true;

      for (const each of table === undefined
        ? [{ row: CONTEXT, place: outer }]
        : rowsOf(part(table, 1), outer)) {
        const trace = emptyTrace();
        const marks = [...suite.marks, own, trace.marks];
        const place = { ...each.place, trace, declare: declareIn({ titles, marks }) };
        const values =
          each.row.kind === 'list' && names.includes('each') ? each.row.parts : [each.row, CONTEXT];
        follow(action, node('call', '', [NOTHING, ...values]), place, walk);
        if (!isSuite) found.push({ titles, line, checks: checksOf(place, line), marks });
      }
      return true;
    };

  walk(code, { ...start, declare: declareIn({ titles: [], marks: [start.trace.marks] }) });
  return found.map((test) => ({ ...test, marks: test.marks.flat() }));
}

/** An alias is seen through, but a `test` that the project makes with its own factory is still `test`. */
function calleeOf(call: Syntax, place: Place): Syntax {
  const [root = ''] = chain(call);
  const value = place.bindings.get(root);
  if (!TEST.test(root) || value?.kind !== 'call' || TEST.test(chain(value)[0] ?? ''))
    return place.bindings.resolve(part(call, 0));
  const bindings = new Bindings(place.bindings);
  bindings.set(root, NOTHING);
  return bindings.resolve(part(call, 0));
}

function marksOf(callee: Syntax, options: Syntax[], line: number): Mark[] {
  const when = (kind: Mark['kind'], condition: Syntax): Mark[] =>
    truth(condition) === false
      ? []
      : [{ kind, condition: truth(condition) === true ? '' : print(condition), line }];
  const always = node('constant', 'true');
  const spelled = callee.kind === 'if' ? descendants(callee).map(({ text }) => text) : chain(callee);
  const [skipIf] = positional(callOf(callee, /^skipIf$/) ?? NOTHING);
  const [runIf] = positional(callOf(callee, /^runIf$/) ?? NOTHING);
  return [
    ...MARKS.flatMap(([name, kind]) => [
      ...(spelled.some((one) => name.test(one))
        ? when(kind, callee.kind === 'if' ? part(callee, 0) : always)
        : []),
      ...options.flatMap((object) =>
        object.parts
          .filter(({ text }) => name.test(text))
          .flatMap(({ text }) => entry(object, text) ?? [])
          .flatMap((value) => when(kind, value)),
      ),
    ]),
    ...(skipIf === undefined ? [] : when('skipped', skipIf)),
    ...(runIf === undefined ? [] : when('skipped', node('operator', 'not', [runIf]))),
  ];
}
