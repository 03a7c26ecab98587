import { posix } from 'node:path';
import * as z from 'zod';
import { quoted } from '../../basics/quoted.ts';
import type { Document } from '../../run/ticket.ts';

/** One test in one run. A file that did not load is one result, with no titles. */
export const TestResult = z.object({
  /** Null where the runner does not say, and it cannot be worked out. */
  file: z.string().nullable(),
  /** Its suites, then its own, without line numbers and parameters. */
  titles: z.array(z.string()),
  /** Which row of a table it is, or empty. */
  row: z.string(),
  /** `failed` is an assertion, and `errored` any other exception. */
  result: z.enum(['passed', 'failed', 'errored', 'skipped', 'not loaded']),
  message: z.string(),
});
export type TestResult = z.infer<typeof TestResult>;

/** The commit that is about to be tested. */
export interface Project {
  /** The worktree, and a folder outside it that the command may write to. Both are absolute. */
  root: string;
  folder: string;
  /** Where the command runs, from the top: `.` or a folder. */
  directory: string;
  /** Those in `directory` come first. */
  paths: string[];
  read(paths: string[]): Promise<Document[]>;
  /** The test command, with the scripts at the top of the repository or in `directory` that it may call. */
  commands: string;
}

/** Only some of the test files are wanted. */
export interface Choice {
  chosen: string[];
  others: string[];
  /** The tests in the chosen files. */
  tests: TestResult[];
}

export interface Preparation {
  /** Shell lines that run before the lane's command. */
  lines: string[];
  /** Files for the project's `folder`, by name. */
  files?: Record<string, string>;
}

/** All that is particular to one test runner. Each that may be in use is prepared, since `make test` can call any. */
export interface Runner {
  name: string;
  /** Paths that a project has if it may use this runner. */
  sign: RegExp;
  /** What its commands or manifests say when it does. */
  mention: RegExp;
  prepare(project: Project, choice: Choice | null): Preparation;
  /** Its reports: the start of their names in the project's `folder`, or a glob in the worktree. */
  reports: { prefix: string } | { glob: string };
  read(report: string, project: Project): Promise<TestResult[]>;
  /** For telling that it ran to its end, so that no failure hides another. Absent, that cannot be told. */
  ending?: {
    /** A command that is one run of it, from the program's name on. */
    call: RegExp;
    /** What makes it stop at a failure: in that command, in the lane's `env`, or in a file that `settings` matches. */
    early?: RegExp;
    settings?: RegExp;
    /** What it prints when it stopped early, or failed for more than its tests. */
    cutShort?: RegExp;
  };
  /** It cannot be told from outside its command to run only some tests. `commands.testSome` can. */
  cannotChoose?: true;
  /** Its tests are compiled together, so an edit to one file can change another's. */
  compilesTogether?: true;
  /** Build folders that are safe to keep from one commit to the next. */
  keeps?: string[];
  /** The command's output without what was only printed for the report. */
  readable?(output: string): string;
}

export function appending(variable: string, words: string[]): string {
  return `export ${variable}="\${${variable}:-} "${quoted(words.join(' '))}`;
}

/**
 * Puts a script before a program on PATH. Unlike a variable, it can tell `test` from the program's other commands.
 * Whatever `test` prints is kept as the report.
 */
export function wrapping(program: string, { folder }: Project, test: string): Preparation {
  const bin = quoted(`${folder}/${program}-bin`);
  const script = `#!/bin/sh
bin=${bin}
PATH=\${PATH%%"$bin":*}\${PATH#*"$bin":}
case "$1" in +*) command=$2 ;; *) command=$1 ;; esac
[ "$command" = test ] || exec ${program} "$@"
{ ( ${test} ) 2>&1; echo $? >"$bin/$$"; } | tee ${quoted(`${folder}/${program}-report-`)}$$
exit "$(cat "$bin/$$")"
`;
  return {
    lines: [`command -v ${program} >/dev/null && export PATH=${bin}:"$PATH"`],
    files: { [`${program}-bin/${program}`]: script },
  };
}

/** The repository's path for one that a report gives: absolute, or from some folder inside. */
export function pathIn({ root, directory, paths }: Project, written: string): string | null {
  const isAbsolute = written.startsWith(`${root}/`);
  const path = isAbsolute ? written.slice(root.length + 1) : written.replace(/^\.\//, '');
  const spellings = isAbsolute ? [path] : [posix.join(directory, path), path];
  return (
    spellings.find((one) => paths.includes(one)) ?? paths.find((one) => one.endsWith(`/${path}`)) ?? null
  );
}

export function failureOf(message: string): 'failed' | 'errored' {
  return /assert|expect|DID NOT RAISE|^Failed\b|ComparisonFailure|snapshot/i.test(message.slice(0, 300))
    ? 'failed'
    : 'errored';
}
