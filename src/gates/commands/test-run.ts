import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { distinctBy } from '../../basics/lists.ts';
import { quoted } from '../../basics/quoted.ts';
import type { Lane } from '../../config/schema.ts';
import type { Workspace } from '../change.ts';
import { everyPackage } from '../runners/pnpm.ts';
import { TestResult, type Choice, type Project, type Runner } from '../runners/runner.ts';
import { projectAt, runnersFor } from '../runners/table.ts';
import { OTHER_FAULT } from './whole-command.ts';

const MESSAGE_CHARACTERS = 400;

/** One run of the lane's tests. */
export const TestRun = z.object({
  passed: z.boolean(),
  timedOut: z.boolean(),
  /** Its output shows that it stopped early, or failed for more than its tests. */
  isCutShort: z.boolean().default(false),
  /** Empty when the runner gave no report, or nothing got as far as running. */
  tests: z.array(TestResult),
  line: z.string(),
  output: z.string(),
  durationMs: z.number(),
});
export type TestRun = z.infer<typeof TestRun>;

/** The lane's test command, made to leave a result for each test. */
export interface Reporting {
  /** What people are shown, and what the shell is given. */
  line: string;
  script: string;
  folder: string;
  /** To call once the command has ended. */
  collect(redact: (text: string) => string): Promise<TestResult[]>;
  readable(output: string): string;
  isCutShort(output: string): boolean;
}

export async function reportingFor(
  { repository, worktree }: Workspace,
  lane: Lane,
  { commit, whole, choice, root }: { commit: string; whole: string; choice: Choice | null; root: string },
): Promise<Reporting> {
  const { reports } = worktree;
  const project: Project = {
    ...(await projectAt(repository, commit, lane)),
    root,
    folder: await reports.folder(),
  };
  const runners = runnersFor(project, lane);
  const some =
    choice &&
    lane.commands.testSome?.replaceAll('{files}', () =>
      choice.chosen.map((path) => quoted(posix.relative(project.directory, path))).join(' '),
    );
  const prepared = [
    everyPackage(project),
    ...runners.map((runner) => runner.prepare(project, some ? null : choice)),
  ];
  const take = (runner: Runner): Promise<string[]> =>
    'glob' in runner.reports
      ? reports.takeFromTree(runner.reports.glob)
      : reports.take(runner.reports.prefix);

  await reports.reset(Object.fromEntries(prepared.flatMap(({ files }) => Object.entries(files ?? {}))));
  // A report that was there before the command ran proves nothing.
  for (const runner of runners) await take(runner);
  const line = some ?? whole;
  const before = prepared.flatMap(({ lines }) => lines);
  return {
    line,
    script: `${before.map((one) => `${one}; `).join('')}${line}`,
    folder: project.folder,
    async collect(redact) {
      const tests: TestResult[] = [];
      for (const runner of runners)
        for (const report of await take(runner)) tests.push(...(await runner.read(report, project)));
      return tests.map(({ titles, row, message, ...test }) => {
        const said = stripVTControlCharacters(message)
          .replace(/^\s+at .*\n?/gm, '')
          .replaceAll(`${project.root}/`, '')
          .trim();
        return {
          ...test,
          titles: titles.map(redact),
          row: redact(row),
          message: redact(said).slice(0, MESSAGE_CHARACTERS),
        };
      });
    },
    readable: (output) => runners.reduce((text, runner) => runner.readable?.(text) ?? text, output),
    isCutShort: (output) =>
      OTHER_FAULT.test(output) || runners.some(({ ending }) => ending?.cutShort?.test(output)),
  };
}

export function hasFailed({ result }: TestResult): boolean {
  return result === 'failed' || result === 'errored';
}

/** The same for every row of a table. */
export function idOf({ file, titles }: TestResult): string {
  return [file, ...titles].join('\0');
}

export function rowIdOf(test: TestResult): string {
  return `${idOf(test)}\0${test.row}`;
}

/** Once for each table. */
export function passingIn({ tests }: Pick<TestRun, 'tests'>): TestResult[] {
  return distinctBy(
    tests.filter(({ result }) => result === 'passed'),
    idOf,
  );
}

/** Null unless the run shows that each of the files holds tests, and that others do too. */
export function choiceOf({ tests }: TestRun, chosen: string[], lane: Lane): Choice | null {
  // A report of the lane's own says nothing of how to run less.
  if (lane.testReport !== undefined && lane.commands.testSome === undefined) return null;
  const known = new Set(tests.flatMap(({ file }) => file ?? []));
  const others = [...known].filter((file) => !chosen.includes(file));
  if (chosen.length === 0 || others.length === 0 || !chosen.every((file) => known.has(file))) return null;
  return { chosen, others, tests: tests.filter(({ file }) => chosen.includes(file ?? '')) };
}
