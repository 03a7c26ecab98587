import { posix } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { quoted } from '../../basics/quoted.ts';
import { wrapping, type Project, type Runner, type TestResult } from './runner.ts';

const Event = z.object({ Package: z.string().optional(), Output: z.string().default('') });
const RESULTS: Record<string, TestResult['result']> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' };

/** With `-json`, the packages' lines are interleaved, and each is wrapped in an event. */
function linesOf(report: string): string[] {
  const packages = new Map<string | undefined, string>();
  for (const line of report.split('\n')) {
    const event = line.startsWith('{"') ? parseJson(Event, line) : undefined;
    packages.set(event?.Package, (packages.get(event?.Package) ?? '') + (event?.Output ?? `${line}\n`));
  }
  return [...packages.values()].join('').split('\n');
}

/** Go names a test's package and not its file. */
async function testFilesOf(importPath: string, project: Project): Promise<{ name: string; text: string }[]> {
  const modules = await project.read(project.paths.filter((path) => posix.basename(path) === 'go.mod'));
  const folders = modules.flatMap(({ name, text }) => {
    const module = /^module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? '';
    return `${importPath}/`.startsWith(`${module}/`)
      ? posix.join(posix.dirname(name), `.${importPath.slice(module.length)}`)
      : [];
  });
  return project.read(
    project.paths.filter((path) => path.endsWith('_test.go') && folders.includes(posix.dirname(path))),
  );
}

async function read(report: string, project: Project): Promise<TestResult[]> {
  const results: TestResult[] = [];
  const said = new Map<string, string>();
  let ended: { name: string; result: TestResult['result'] }[] = [];
  let running = '';
  for (const line of linesOf(report)) {
    const [, outcome = '', name] = /^\s*--- (PASS|FAIL|SKIP): (\S+)/.exec(line) ?? [];
    const [, importPath, failure] = /^(?:ok|FAIL)\s+(\S+)\s+(\[(?:build|setup) failed\])?/.exec(line) ?? [];
    if (line.startsWith('=== ')) running = line.split(/\s+/)[2] ?? '';
    else if (name !== undefined) ended.push({ name, result: RESULTS[outcome] ?? 'failed' });
    else if (importPath === undefined)
      said.set(running, `${said.get(running) ?? ''}${line.trim()}\n`.slice(0, 1000));
    else {
      const files = await testFilesOf(importPath, project);
      const message = report.match(/^\S+\.go:\d+:\d+: .*/gm)?.join('\n') ?? '';
      if (failure)
        results.push(
          ...files.map(({ name: file }): TestResult => ({
            file,
            titles: [],
            row: '',
            result: 'not loaded',
            message,
          })),
        );
      for (const test of ended) {
        const [title = '', ...row] = test.name.split('/');
        const file = files.find(({ text }) => text.includes(`func ${title}(`))?.name ?? null;
        const words = test.result === 'failed' ? (said.get(test.name) ?? '') : '';
        const result = /^panic:/m.test(words) ? 'errored' : test.result;
        results.push({ file, titles: [title], row: row.join('/'), result, message: words });
      }
      [ended, running] = [[], ''];
      said.clear();
    }
  }
  return results;
}

/** `-v` also prints what the passing tests log, which would crowd out the failures. */
function readable(output: string): string {
  const passed = new Set(output.match(/(?<=^\s*--- PASS: )\S+/gm));
  return output
    .replace(/^=== \w+ +(\S+)\n((?: {4}(?! *--- ).*\n)*)/gm, (_, name: string, logged: string) =>
      passed.has(name) ? '' : logged,
    )
    .replace(/^\s*--- PASS: .*\n/gm, '');
}

export const go: Runner = {
  name: 'Go',
  sign: /(^|\/)go\.mod$/,
  mention: /\bgo test\b|\bgotestsum\b/,
  prepare(project, choice) {
    const names = new Set(
      choice?.tests.filter(({ file }) => file?.endsWith('.go')).map(({ titles }) => titles[0]),
    );
    const flags = ` -v${choice ? ` -run=^(${[...names].join('|')})$` : ''}`;
    return wrapping('go', project, `GOFLAGS="$(go env GOFLAGS)"${quoted(flags)} go "$@"`);
  },
  ending: {
    call: /^(go test|gotestsum)\b/,
    early: /-failfast|--max-fails/,
    cutShort: /^(panic|fatal error): /m,
  },
  reports: { prefix: 'go-report' },
  read,
  compilesTogether: true,
  readable,
};
