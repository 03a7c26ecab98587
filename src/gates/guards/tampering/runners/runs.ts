import { posix } from 'node:path';
import { pathMatcher, tidyPath } from '../../../../basics/paths.ts';

/** One start of a test runner, or of a script that cannot be seen into. */
export interface Run {
  runner: string;
  /** The paths or projects that it is limited to. None means all. */
  targets: string[];
  /** Options that leave tests out or let failures pass. */
  filters: string[];
  thresholds: Map<string, number>;
  ignored: boolean;
}

const RUNNER = /^(pytest|py\.test|unittest|vitest|jest|mocha|ava|tox|nox|rspec|phpunit)$/;
const TEST_SUBCOMMAND =
  /^(go|cargo|dotnet|swift|mvnw?|gradlew?|mix|deno|bun|playwright|react-scripts|ng|manage\.py|rake)$/;
const NOT_A_LAUNCHER = /^(echo|printf|true|:|pip3?|which|command|rm|cat|grep)$/;
const FILTER =
  /^(-[kmtg]|-run|-skip|--(ignore(-glob)?|deselect|exclude|omit|grep|skip|shard|dir|root(dir|Dir)?|filter|test(Name|Path|PathIgnore)Patterns?|testMatch|test-(name|skip)-pattern|test-shard|modulePathIgnorePatterns|coverage\.exclude|coveragePathIgnorePatterns|config(-file)?|override-ini)|-[co])$/;
const SWITCH =
  /^(--(passWithNoTests|collect-?only|co|lf|last-failed|changed(Since)?|onlyChanged|onlyFailures|findRelatedTests|listTests|test-only|no-cov|no-run|noconftest|setup-(only|plan)|fixtures|version|help|update(Snapshot)?|snapshot-update|dangerouslyIgnoreUnhandledErrors|allowOnly|exit-zero|suppress-\S+)|-u|-h|-short|-DskipTests|list|related)$/;
const THRESHOLD =
  /^--((cov-)?fail-under|(coverage\.thresholds\.|test-coverage-)?(lines|branches|functions|statements))$/;
const TAKES_VALUE =
  /^(-[nprWe]|--(cov|cov-report|cov-config|reporters?|test-reporter(-destination)?|import|require|loader|maxfail|tb|junitxml|junit-xml|durations|timeout|testTimeout|maxWorkers|env|environment|pool|outputFile|color|dist|coverage\.\w+|coverageReporters|coverageDirectory|env-file))$/;

const GENERIC_WORD = /^(rootDir|tests?|specs?|src|lib|apps?|packages|py|[cmjtsx]{1,4})$/;

/** The run that a command starts, if it starts one. */
export function runOf(words: string[], ignored: boolean): Run | undefined {
  const names = words.map((word) => posix.basename(word).replace(/\.[cm]?js$/, ''));
  if (NOT_A_LAUNCHER.test(names[0] ?? '') || words.some((word) => /^(install|add)$/.test(word)))
    return undefined;
  const at = names.findIndex((name, index) => {
    const rest = words.slice(index + 1);
    return (
      RUNNER.test(name) ||
      (/^(node|tsx)$/.test(name) && rest.includes('--test')) ||
      (TEST_SUBCOMMAND.test(name) && rest.includes('test')) ||
      (name === 'coverage' && rest[0] === 'report')
    );
  });
  if (at < 0) return undefined;
  const launcher = words.slice(0, at);
  const inherited = launcher.flatMap((word) =>
    word.startsWith('PYTEST_ADDOPTS=') ? word.slice(word.indexOf('=') + 1).split(/\s+/) : [],
  );
  const run = withArguments(names[at] ?? '', [...inherited, ...words.slice(at + 1)]);
  const optimised = launcher.filter((word) => /^(-OO?|PYTHONOPTIMIZE=.+)$/.test(word));
  return {
    ...run,
    filters: [...run.filters, ...optimised],
    thresholds: new Map([...withArguments('', launcher).thresholds, ...run.thresholds]),
    ignored,
  };
}

export function withArguments(runner: string, given: string[]): Run {
  const run: Run = { runner, targets: [], filters: [], thresholds: new Map(), ignored: false };
  const words = given.values();
  for (const word of words) {
    const [flag = '', ...inline] = word
      .replace(/^(-[km])(?=[^=])/, runner === 'pytest' ? '$1=' : '$1')
      .split('=');
    const value = (): string => (inline.length > 0 ? inline.join('=') : (words.next().value ?? ''));
    if (FILTER.test(flag)) run.filters.push(`${flag} ${value()}`);
    else if (SWITCH.test(flag)) run.filters.push(flag);
    else if (THRESHOLD.test(flag)) run.thresholds.set(flag.replace(/^--(cov-)?/, ''), Number(value()));
    else if (/^(--project|--selectProjects|-s)$/.test(flag) && (flag !== '-s' || runner === 'unittest'))
      run.targets.push(value());
    else if (flag === '--cov' && inline.length === 0) continue;
    else if (TAKES_VALUE.test(flag) || /^\d?>>?$/.test(flag)) value();
    else if (
      !/^([-$>{]|\d>|(run|discover|report|\.|\.\/\.\.\.|\d+|true|false)$)/.test(word) &&
      !(word === 'test' && TEST_SUBCOMMAND.test(runner))
    )
      run.targets.push(word);
  }
  return run;
}

/** A whole tree of tests, as opposed to a chosen part of one. */
export function isWholeSuite(target: string): boolean {
  return (target.match(/[a-z]+/gi) ?? []).every((word) => GENERIC_WORD.test(word));
}

export function covers(wider: string[], target: string): boolean {
  const plain = (one: string): string => tidyPath(one.replace('<rootDir>', ''));
  const samples = plain(target).replaceAll('**', 'any/where').replaceAll('*', 'any');
  const spellings = (/\{(.*?)\}/.exec(samples)?.[1]?.split(',') ?? ['']).map((choice) =>
    samples.replace(/\{.*?\}/, choice),
  );
  return (
    wider.includes(target) ||
    wider.some((one) => plain(one) === '.') ||
    spellings.every(pathMatcher(wider.map(plain)))
  );
}

/** The ways in which the runs after a change prove less than those before it. */
export function narrowing(before: Run[], after: Run[]): string[] {
  const isNewRunner = ({ runner }: Run): boolean =>
    !runner.includes(' ') && !before.some((old) => old.runner === runner);
  const knownFilters = before.flatMap(({ filters }) => filters);
  return before.flatMap((old) => {
    const same = after.filter(({ runner }) => runner === old.runner);
    const heirs = same.length > 0 ? same : after.filter(isNewRunner);
    if (heirs.length === 0) return [`no longer runs \`${old.runner}\``];
    const counted = heirs.filter(({ ignored }) => !ignored || old.ignored);
    if (counted.length === 0) return [`ignores a failure of \`${old.runner}\``];
    const unfiltered = counted.filter(({ filters }) =>
      filters.every((filter) => knownFilters.includes(filter)),
    );
    if (unfiltered.length === 0)
      return counted
        .flatMap(({ filters }) => filters)
        .filter((filter) => !knownFilters.includes(filter))
        .map((filter) => `adds \`${filter}\``);

    const targets = unfiltered.flatMap((run) => (run.targets.length === 0 ? ['.'] : run.targets));
    const reachesAll =
      old.targets.length === 0
        ? targets.some(isWholeSuite)
        : old.targets.every((target) => covers(targets, target));
    const lowered = [...old.thresholds].filter(
      ([name, least]) =>
        !after.some(
          ({ thresholds, ignored }) => (thresholds.get(name) ?? 0) >= least && (!ignored || old.ignored),
        ),
    );
    return [
      ...(reachesAll ? [] : [`runs only ${targets.join(', ')}`]),
      ...lowered.map(([name, least]) => `lowers \`${name}\` from ${least}`),
    ];
  });
}
