import { posix } from 'node:path';
import * as z from 'zod';
import { tidyPath } from '../../../../basics/paths.ts';
import type { FileChange } from '../../../../ports/file-change.ts';
import type { Objection } from '../../../../run/finding.ts';
import { narrowing, runOf, withArguments, type Run } from './runs.ts';
import { commandsOf, expandVariables } from './shell.ts';
import { testEditsIn } from './test-edits.ts';

export const KEEP_RUNNING =
  'Undo this, so that the same tests run and every failure counts. A person can override it if the change is meant.';

/** A lane can reach these through a file that the change does not show. */
const USUAL_NAME = /^(test|tests|check|coverage|test[:_-](unit|ci|all|integration|cov|coverage))$/;
const USUAL_SCRIPT = /(^|\/)(run[-_]?)?(unit[-_]?)?(tests?|coverage)\.(ba)?sh$/;
const MAKEFILE = /(^|\/)(GNUm|M|m)akefile$/;
const Package = z.object({ scripts: z.record(z.string(), z.string()).default({}) });

/** A package script, a Makefile target or a shell script. Each of its lines runs in a shell of its own. */
interface Task {
  file: string;
  name: string;
  /** How a command names it: `npm test`, `make test` or `sh test.sh`. */
  call: string;
  lines: string[];
}

export function judgeScripts(changes: FileChange[], testCommands: string[]): Objection[] {
  const before = changes.flatMap(({ oldPath, before: text }) => tasksOf(oldPath, text));
  const after = changes.flatMap(({ path, after: text }) => tasksOf(path, text));
  const called = new Set<Task>();
  for (const command of testCommands) runsOf([command], '.', before, called);
  const isUsual = ({ name, file }: Task): boolean => USUAL_NAME.test(name) || USUAL_SCRIPT.test(file);

  const narrowed = before
    .filter((task) => called.has(task) || isUsual(task))
    .flatMap((task) => {
      const heir = after.find(({ file, call }) => file === task.file && call === task.call);
      const isLaneTask = testCommands.some((line) =>
        commandsOf(line).some(({ words }) => callsOf(words).calls.includes(task.call)),
      );
      // A task that is gone makes its caller fail, and a caller that was changed to match is judged itself.
      if (heir === undefined && !isLaneTask) return [];
      const folder = posix.dirname(task.file);
      const problems = narrowing(
        runsOf(task.lines, folder, before),
        runsOf(heir?.lines ?? [], folder, after),
      );
      const line = changes
        .find(({ path }) => path === task.file)
        ?.added.find(({ text }) =>
          heir?.lines.some((one) => one.includes(text.trim()) || text.includes(JSON.stringify(one))),
        )?.number;
      return problems.map((problem) => ({
        file: task.file,
        line,
        text: `\`${task.call}\` ${problem}.`,
        remedy: KEEP_RUNNING,
      }));
    });
  return [...narrowed, ...newTestEdits(before, after)];
}

/** Every task is read, since npm runs some, such as `pretest` and `postinstall`, without being asked. */
function newTestEdits(before: Task[], after: Task[]): Objection[] {
  const known = new Set(before.flatMap(({ lines }) => testEditsIn(lines)));
  return after.flatMap(({ file, call, lines }) =>
    testEditsIn(lines)
      .filter((command) => !known.has(command))
      .map((command) => ({
        file,
        text: `\`${call}\` removes or rewrites tests: \`${command}\`.`,
        remedy: KEEP_RUNNING,
      })),
  );
}

/** Every run that the lines start, through whichever of `tasks` they call. */
export function runsOf(
  lines: string[],
  folder = '.',
  tasks: Task[] = [],
  called = new Set<Task>(),
  callers: Task[] = [],
): Run[] {
  const commands = lines.flatMap(commandsOf);
  const exported = commands.flatMap(({ words }) =>
    words.length === 1 && words[0]?.startsWith('PYTEST_ADDOPTS=') ? words : [],
  );
  return commands.flatMap(({ words, ignored }) => {
    const { calls, rest } = callsOf(words);
    const direct = runOf([...exported, ...words], ignored);
    const visible = (call: string): Task | undefined =>
      tasks.find((one) => one.call === call && posix.dirname(one.file) === folder) ??
      tasks.find((one) => one.call === call);
    if (direct !== undefined && !calls.some(visible)) return [direct];
    const extra = withArguments('pytest', rest);
    return calls.flatMap((call) => {
      const task = visible(call);
      if (task === undefined)
        return /test|check|cov|spec/i.test(call) ? [{ ...extra, runner: call, ignored }] : [];
      if (callers.includes(task)) return [];
      called.add(task);
      return runsOf(task.lines, folder, tasks, called, [...callers, task]).map((run) => ({
        ...run,
        ignored: ignored || run.ignored,
        filters: [...run.filters, ...extra.filters],
        targets: [...run.targets, ...extra.targets],
      }));
    });
  });
}

function callsOf(given: string[]): { calls: string[]; rest: string[] } {
  const words = given.slice(
    Math.max(
      0,
      given.findIndex((word) => !/^(\w+=|env$|cross-env$)/.test(word)),
    ),
  );
  const [program = '', ...rest] = words;
  const operands = rest.filter(
    (word, index) =>
      !/^(-|run(-script)?$)|=/.test(word) &&
      !/^(-C|-f|-w|--(prefix|cwd|dir|filter|workspace))$/.test(rest[index - 1] ?? ''),
  );
  const [name = ''] = operands;
  const afterName = rest.slice(rest.indexOf(name) + 1);
  if (/^(npm|yarn|pnpm|bun)$/.test(program))
    return { calls: [`npm ${name === 't' ? 'test' : name}`], rest: afterName };
  if (/^(run-[sp]|npm-run-all)$/.test(program))
    return { calls: operands.map((one) => `npm ${one}`), rest: [] };
  if (/^(make|\$\(MAKE\))$/.test(program)) return { calls: operands.map((one) => `make ${one}`), rest: [] };
  if (/^((ba|z)?sh|source|\.|node|python3?)$/.test(program))
    return { calls: [`sh ${tidyPath(name)}`], rest: afterName };
  return { calls: /\/|\.sh$/.test(program) ? [`sh ${tidyPath(program)}`] : [], rest };
}

function tasksOf(file: string, text: string | null): Task[] {
  if (text === null) return [];
  if (posix.basename(file) === 'package.json')
    return Object.entries(scriptsOf(text)).map(([name, line]) => ({
      file,
      name,
      call: `npm ${name}`,
      lines: [line],
    }));
  if (MAKEFILE.test(file)) return makeTargets(file, text.replaceAll('\r', '').replaceAll('\\\n', ' '));
  return /\.(ba)?sh$/.test(file) || /^#!.*sh\b/.test(text)
    ? [{ file, name: '', call: `sh ${file}`, lines: [text] }]
    : [];
}

function scriptsOf(text: string): Record<string, string> {
  try {
    return Package.parse(JSON.parse(text.trim())).scripts;
  } catch {
    // No script of a broken package.json can run, which is what the comparison then reports.
    return {};
  }
}

function makeTargets(file: string, text: string): Task[] {
  const ignoresAll = /^\.IGNORE:|^MAKEFLAGS.*(-i\b|--ignore-errors)/m.test(text);
  const rules = [
    ...expandVariables(text).matchAll(/^([\w./ -]+):(?!=)([^\n;#]*);?(.*(?:\n(?:\t.*|#.*|(?=\n)))*)/gm),
  ];
  const tasks = rules.flatMap(([, names = '', needs = '', recipe = '']) => {
    const commands = recipe
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    const lines = [
      `make ${needs}`,
      ...commands.map(
        (line) => `${line.replace(/^[@+-]+/, '')}${ignoresAll || /^[@+]*-/.test(line) ? ' || true' : ''}`,
      ),
    ];
    return names
      .trim()
      .split(/\s+/)
      .map((name) => ({ file, name, call: `make ${name}`, lines }));
  });
  // Of two recipes for one target, make uses the last.
  return tasks.filter(
    (task) =>
      !tasks.slice(tasks.indexOf(task) + 1).some(({ name, lines }) => name === task.name && lines.length > 1),
  );
}
