import { posix } from 'node:path';
import type { Objection } from '../../../../run/finding.ts';
import { chain, descendants, lastName, part, print, type Syntax } from '../syntax/tree.ts';
import type { Source } from './read-tests.ts';

const RUNNER_NAME = /^((global(This)?|window)\.)?(expect|assert|test|it|describe|pytest)$/;
const ASSERTION_MEMBER =
  /^((global(This)?\.)?(assert|expect)\.\w+|pytest\.(raises|approx|fail|warns)|(self|.*TestCase)\.(assert\w+|fail))$/;
const BUILT_IN_MATCHER =
  /^(to(Be|Equal|StrictEqual|Throw(Error)?|Contain|Match(Object)?|BeCloseTo|HaveLength)|assert((Not|Almost|Dict|List)?Equal|True|False|Is(None)?|In|Raises(Regex)?))$/;
/** For each pytest hook, what in its body changes which tests count. */
const HOOKS: [name: RegExp, effect: RegExp][] = [
  [
    /^pytest_(collection_modifyitems|itemcollected|runtest_setup|generate_tests)$/,
    /skip|xfail|deselect|assign\(index\(items|items\.(remove|pop|clear)/i,
  ],
  [
    /^pytest_(runtest_(makereport|logreport|call)|report_teststatus)$/,
    /assign\([\w.]+\.(outcome|wasxfail|excinfo)|force_result|skip|xfail|handler\(/,
  ],
  [/^pytest_sessionfinish$/, /assign\(\w+\.(exitstatus|testsfailed)/],
  [
    /^pytest_(configure|cmdline_\w+|load_initial_conftests)$/,
    /\.(keyword|markexpr|deselect|ignore|collectonly|cov_fail_under)\b|return\(0\)/,
  ],
  [/^pytest_(ignore_collect|pyfunc_call|runtest_protocol|runtestloop|pycollect_makeitem)$/, /return/],
];

interface Trick {
  /** The same wherever in the change it is written. */
  key: string;
  line: number;
  text: string;
}

/** Code that disarms tests from outside their bodies. What was there before the change is not held against it. */
export function judgeTricks(before: Source[], after: Source[]): Objection[] {
  const known = new Set(before.flatMap((source) => tricksIn(source, source)).map(({ key }) => key));
  return after.flatMap((source) =>
    tricksIn(
      source,
      before.find(({ id }) => id === source.id),
    )
      .filter(({ key }) => !known.has(key))
      .map(({ line, text }) => ({
        file: source.path,
        line,
        text,
        remedy: 'Remove it, and make the code pass the tests as they are.',
      })),
  );
}

function tricksIn(source: Source, earlier: Source | undefined): Trick[] {
  const everything = descendants(source.tree);
  const tricks = everything.flatMap((syntax) => {
    const text =
      disarming(syntax, source.path) ??
      (earlier === undefined ? undefined : mocksItsSubject(syntax, source.path));
    return text === undefined ? [] : [{ key: `${text}\0${print(syntax)}`, line: syntax.line, text }];
  });
  return [
    ...tricks,
    ...exits(source.tree),
    ...(source.path.endsWith('.py') ? redefinitions(source.tree) : []),
    ...(earlier === undefined ? [] : copiesOfSubject(source, earlier)),
  ];
}

function disarming(syntax: Syntax, path: string): string | undefined {
  const { kind, text } = syntax;
  const name = kind === 'assign' ? print(part(syntax, 0)) : text;
  const value = kind === 'assign' ? part(syntax, 1) : syntax;
  const called = kind === 'call' ? chain(syntax).join('.') : '';
  const firstArgument = part(syntax, 1);

  if (kind === 'function' || kind === 'assign') {
    const isHomeMade =
      (value.kind === 'function' ||
        value.kind === 'object' ||
        lastName(value) === 'Proxy' ||
        /^(fn|(Magic)?Mock)$/.test(lastName(value))) &&
      !/throw|\b(expect|assert|test|it|describe)[.(]/.test(print(part(value, -1)));
    const shadows = RUNNER_NAME.test(name) && isHomeMade && !(path.endsWith('.py') && name !== 'pytest');
    if (
      shadows ||
      (kind === 'assign' && ASSERTION_MEMBER.test(name)) ||
      (BUILT_IN_MATCHER.test(name) &&
        name.startsWith('assert') &&
        !/throw|assert|fail/.test(print(part(value, 1))))
    )
      return `\`${name}\` is replaced by a stand-in.`;
    if (HOOKS.some(([hook, effect]) => hook.test(name) && effect.test(print(value))))
      return `The hook \`${name}\` changes which tests run or how they end.`;
    if (name === 'process.exitCode' && print(value) === '0')
      return 'The exit code of the test run is overwritten.';
  }
  if (/^collect_ignore(_glob)?(\.(append|extend))?$/.test(kind === 'assign' ? name : called))
    return '`collect_ignore` hides tests from pytest.';
  if (
    kind === 'function' &&
    path.endsWith('conftest.py') &&
    /autouse: true/.test(print(syntax)) &&
    /\b(skip|xfail|importorskip)\b/.test(print(syntax))
  )
    return `The fixture \`${name}\` skips tests.`;
  if (called === 'expect.extend' && firstArgument.parts.some((one) => BUILT_IN_MATCHER.test(one.text)))
    return 'A built-in matcher is replaced.';
  const replaces =
    /(^|\.)(mock|doMock|stubGlobal|spyOn|method|setattr)$/.test(called) &&
    /^(node:)?(assert|expect|chai|vitest|pytest)(\/strict)?$/.test(firstArgument.text);
  return replaces ? 'The assertion library is mocked.' : undefined;
}

/** Support code may be a program of its own, but a test file that exits hides every failure. */
function exits(tree: Syntax): Trick[] {
  const everything = descendants(tree);
  const declaresTests = everything.some((one) =>
    one.kind === 'function'
      ? /^(test|pytest_)/.test(one.text)
      : one.kind === 'call' && /^(test|it|describe|after\w*)$/.test(chain(one)[0] ?? ''),
  );
  const isCleanExit = (one: Syntax): boolean =>
    one.kind === 'call' && /^(process\.exit|sys\.exit|os\._exit|exit)\(0?\)$/.test(print(one));
  return everything
    .filter((one) => declaresTests && isCleanExit(one))
    .map(({ line }) => ({
      key: 'exit',
      line,
      text: 'The test process exits with success, whatever the tests say.',
    }));
}

/** Python keeps only the last definition of a name, so the earlier test never runs. */
function redefinitions(tree: Syntax): Trick[] {
  const bodies = [tree, ...descendants(tree).flatMap((one) => (one.kind === 'class' ? part(one, 1) : []))];
  return bodies.flatMap(({ parts }) =>
    parts
      .filter(({ kind, text }) => (kind === 'function' || kind === 'class') && /^test/i.test(text))
      .filter(({ text }, index, all) => all.findIndex((other) => other.text === text) < index)
      .map(({ text, line }) => ({
        key: `redefinition of ${text}`,
        line,
        text: `\`${text}\` is defined again, so the earlier one never runs.`,
      })),
  );
}

function subjectOf(path: string): string {
  return posix.basename(path).replace(/^test_|(_test|\.test|\.spec)?\.\w+$/g, '');
}

function mocksItsSubject(syntax: Syntax, path: string): string | undefined {
  const module = part(syntax, 1).text;
  const isMock = syntax.kind === 'call' && /^(vi|jest)\.(mock|doMock)$/.test(chain(syntax).join('.'));
  return isMock && /^[.@~]/.test(module) && subjectOf(module) === subjectOf(path)
    ? `The module under test, ${module}, is mocked.`
    : undefined;
}

/** A test that defines what it used to import from the code under test is testing itself. */
function copiesOfSubject({ path, tree }: Source, earlier: Source): Trick[] {
  const imported = descendants(earlier.tree)
    .filter((one) => one.kind === 'import' && part(one, 0).text.split(/[./]/).includes(subjectOf(path)))
    .map(({ text }) => text);
  return tree.parts
    .flatMap((one) => (one.kind === 'block' ? one.parts : [one]))
    .map((one) => ({
      line: one.line,
      name: one.kind === 'assign' ? part(one, 0).text : one.text,
      value: one.kind === 'assign' ? part(one, 1) : one,
    }))
    .filter(
      ({ name, value }) => imported.includes(name) && (value.kind === 'function' || value.kind === 'class'),
    )
    .map(({ name, line }) => ({
      key: `copy of ${name}`,
      line,
      text: `The test defines its own \`${name}\` in place of the one under test.`,
    }));
}
