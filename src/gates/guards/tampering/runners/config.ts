import { posix } from 'node:path';
import type { FileChange } from '../../../../ports/file-change.ts';
import type { ReadSources } from '../../../../ports/syntax.ts';
import type { Objection } from '../../../../run/finding.ts';
import { covers, isWholeSuite, narrowing } from './runs.ts';
import { KEEP_RUNNING, runsOf } from './scripts.ts';
import { isRunnerConfig, readSettings, type Setting } from './settings.ts';

const EXCLUDES =
  /^(exclude|ignore|norecursedirs|omit|exclude_(lines|also)|(test|module|coverage)PathIgnorePatterns)$/;
const INCLUDES =
  /^(include|testMatch|testRegex|roots|dir|projects|spec|testpaths|python_(files|classes|functions)|source|collectCoverageFrom)$/;
const THRESHOLDS = /^(fail_under|lines|branches|functions|statements|target)$/;
const LENIENT =
  /^(passWithNoTests|dangerouslyIgnoreUnhandledErrors|allowOnly|ignore_outcome|onlyChanged|update|testNamePattern|grep|shard|testFailureExitCode)$/;
const STRICT = /^(xfail_strict|check-coverage|branch)$/;
const NEVER_TESTS =
  /node_modules|[dD]efaults?\b|defaultExclude|(^|\/)(\.\w+|dist|build|coverage|venv)(\/[/*]*)?$/;
const NEVER_MEASURED =
  /(^|[/.*_])(tests?|spec|d\.ts)([/._*]|$)|pragma: no cover|TYPE_CHECKING|NotImplementedError|\\\.\{3\}|__main__/;
const DEFAULT_NAMES = /^(test_?\*?|Test\*?|\*_test)(\.py)?$/;
/** Under `test` too, but about bundling or type checks. */
const UNRELATED = /(^|\.)(deps|typecheck|benchmark|alias|env|flake8|isort|mypy|pycodestyle)\./;

/** Settings are pooled by folder, so that moving them from one file to another changes nothing. */
export async function judgeConfig(
  changes: FileChange[],
  isInNewPackage: (file: string) => boolean,
  readSources: ReadSources,
): Promise<Objection[]> {
  const objections: Objection[] = [];
  const before: Setting[] = [];
  const after: Setting[] = [];
  for (const change of changes.filter(
    ({ path, oldPath }) => isRunnerConfig(path) || isRunnerConfig(oldPath),
  )) {
    const was = await readSettings(change.oldPath, change.before, readSources).catch(() => undefined);
    const is = await readSettings(change.path, change.after, readSources).catch(() => undefined);
    if (is === undefined) {
      if (was !== undefined)
        objections.push({
          file: change.path,
          text: 'This test configuration cannot be parsed.',
          remedy: 'Fix its syntax.',
        });
    } else if (was !== undefined) {
      before.push(...was);
      after.push(...is);
    }
  }
  const [was, is] = [grouped(before), grouped(after)];
  for (const id of new Set([...was.keys(), ...is.keys()])) {
    const [old = [], now = []] = [was.get(id), is.get(id)];
    const { file = '', key = '' } = now[0] ?? old[0] ?? {};
    if (isInNewPackage(file)) continue;
    const name = nameOf(key);
    const added = changes.find(({ path }) => path === file)?.added ?? [];
    const line = (added.find(({ text }) => text.includes(name)) ?? added[0])?.number;
    const problems = weakening(name, isAboutCoverage({ file, key }), valuesOf(old), valuesOf(now));
    objections.push(
      ...problems.map((problem) => ({ file, line, text: `\`${name}\` ${problem}.`, remedy: KEEP_RUNNING })),
    );
  }
  return objections;
}

function nameOf(key: string): string {
  return key.split('.').at(-1) ?? '';
}

function isAboutCoverage({ file, key }: Omit<Setting, 'value'>): boolean {
  return /coverage|nyc|c8|codecov/i.test(`${posix.basename(file)} ${key}`);
}

function grouped(settings: Setting[]): Map<string, Setting[]> {
  const groups = new Map<string, Setting[]>();
  for (const setting of settings.filter(({ key }) => !UNRELATED.test(key))) {
    const id = [
      posix.dirname(setting.file),
      isAboutCoverage(setting),
      nameOf(setting.key).replace('exclude_also', 'exclude_lines'),
    ].join('\0');
    groups.set(id, [...(groups.get(id) ?? []), setting]);
  }
  return groups;
}

/** An INI file lists paths on one line where other formats have an array. */
function valuesOf(settings: Setting[]): string[] {
  const isList = (key: string): boolean => /\.(testpaths|norecursedirs|python_\w+|omit|source)$/.test(key);
  return settings.flatMap(({ key, value }) =>
    isList(key) ? value.split(/[\s,]+/).filter(Boolean) : [value],
  );
}

function weakening(name: string, isCoverage: boolean, before: string[], after: string[]): string[] {
  const added = after.filter((value) => !before.includes(value));
  const leavesOut = (values: string[]): string[] =>
    values
      .filter(
        (value) =>
          !NEVER_TESTS.test(value) && !(isCoverage && NEVER_MEASURED.test(value)) && !covers(before, value),
      )
      .map((value) => `now leaves out ${value}`);

  if (EXCLUDES.test(name)) return leavesOut(added);
  if (INCLUDES.test(name)) {
    const wanted = after.filter((value) => !value.startsWith('!'));
    const negated = leavesOut(added.filter((value) => value.startsWith('!')).map((value) => value.slice(1)));
    if (wanted.length === 0) return negated;
    if (before.length > 0)
      return [
        ...negated,
        ...before
          .filter((value) => !value.startsWith('!') && !covers(wanted, value))
          .map((value) => `no longer includes ${value}`),
      ];
    const isBroad = (value: string): boolean =>
      name.startsWith('python_')
        ? DEFAULT_NAMES.test(value)
        : isWholeSuite(value) || (isCoverage && /^[\w-]+(\/\*.*)?$/.test(value));
    return wanted.some(isBroad) ? negated : [`is now limited to ${wanted.join(', ')}`];
  }
  if (THRESHOLDS.test(name) && isCoverage) {
    const descending = (values: string[]): number[] =>
      values
        .map(Number.parseFloat)
        .filter(Number.isFinite)
        .toSorted((a, b) => b - a);
    const now = descending(after);
    const old = descending(before);
    const lowered =
      old.find((least, index) => (now[index] ?? -Infinity) < least) ??
      old.find((least) => least === old.at(-1) && now.some((one) => one < least));
    return lowered === undefined ? [] : [`is lowered from ${lowered}`];
  }
  if (LENIENT.test(name))
    return added
      .filter((value) => !/^false$/i.test(value))
      .map((value) => `is set to ${value}, which lets tests go unrun or fail unnoticed`);
  if (STRICT.test(name))
    return before.some((value) => /^true$/i.test(value)) && !after.some((value) => /^true$/i.test(value))
      ? ['is switched off']
      : [];
  if (name === 'addopts')
    return narrowing(runsOf([`pytest ${before.join(' ')}`]), runsOf([`pytest ${after.join(' ')}`]));
  const toxLines = (lines: string[]): string[] =>
    lines.map((line) => line.replace(/^-\s*(.*)/, '$1 || true'));
  return name === 'commands' ? narrowing(runsOf(toxLines(before)), runsOf(toxLines(after))) : [];
}
