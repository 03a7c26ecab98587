import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { quoted } from '../../basics/quoted.ts';
import { failureOf, wrapping, type Project, type Runner, type TestResult } from './runner.ts';

const TARGET = /^\s*(?:Running (?:unittests )?(\S+) \(.*\/(\w+)-\w+\)|Doc-tests (\S+))$/;
const TEST = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)/;

/** The file of the deepest module on a test's path that has one. The rest of the path is inside that file. */
function placeOf(name: string, target: string, paths: Set<string>): Pick<TestResult, 'file' | 'titles'> {
  const parts = name.split('::');
  for (let length = parts.length - 1; length > 0; length--) {
    const stem = posix.join(posix.dirname(target), ...parts.slice(0, length));
    const file = [`${stem}.rs`, `${stem}/mod.rs`].find((path) => paths.has(path));
    if (file) return { file, titles: parts };
  }
  return { file: paths.has(target) ? target : null, titles: parts };
}

async function read(report: string, project: Project): Promise<TestResult[]> {
  const text = stripVTControlCharacters(report);
  const paths = new Set(project.paths);
  const manifests = await project.read(project.paths.filter((path) => posix.basename(path) === 'Cargo.toml'));
  const results: TestResult[] = [];
  let [folder, target] = ['.', ''];
  for (const line of text.split('\n')) {
    const [heading, source = '', crate = ''] = TARGET.exec(line) ?? [];
    const [, name, outcome] = TEST.exec(line) ?? [];
    if (heading !== undefined) {
      // A target's path starts at its own package. Its tests in `tests/` come straight after its library's.
      const holders = manifests.filter((one) => paths.has(posix.join(posix.dirname(one.name), source)));
      const named = holders.find((one) =>
        one.text.replaceAll('-', '_').match(new RegExp(`^name *= *"${crate}"`, 'm')),
      );
      const holder = named ?? holders.find((one) => posix.dirname(one.name) === folder) ?? holders[0];
      folder = holder ? posix.dirname(holder.name) : folder;
      target = source && posix.join(folder, source);
    }
    if (name === undefined) continue;
    const message =
      outcome === 'FAILED'
        ? (text.split(`---- ${name} stdout ----\n`)[1]?.split(/^(?:----|note: run|failures:)/m)[0] ?? '')
        : '';
    const [, documented, item = ''] = /^(\S+) - (.*?) ?\(line \d+\)$/.exec(name) ?? [];
    const place =
      documented === undefined
        ? placeOf(name, target, paths)
        : {
            file: project.paths.find((path) => `/${path}`.endsWith(`/${documented}`)) ?? null,
            titles: [`documentation of ${item || documented}`],
          };
    const result = outcome === 'ok' ? 'passed' : outcome === 'ignored' ? 'skipped' : failureOf(message);
    results.push({ ...place, row: '', result, message });
  }
  return results;
}

export const cargo: Runner = {
  name: 'Cargo',
  sign: /(^|\/)Cargo\.toml$/,
  mention: /\bcargo (\+\S+ )?test\b/,
  prepare(project, choice) {
    const names = (choice?.tests ?? [])
      .filter(({ file }) => file?.endsWith('.rs'))
      .map(({ titles }) => titles.join('::'));
    const filters = names
      .filter((name) => !name.includes(' '))
      .map(quoted)
      .join(' ');
    // Quiet, it prints a dot for each test and no name.
    const test = `rest=--
for word; do
  shift
  case "$word" in -q | --quiet | --no-fail-fast) continue ;; --) rest= ;; esac
  set -- "$@" "$word"
  [ "$word" = test ] && [ -z "$found" ] && found=1 && set -- "$@" --no-fail-fast
done
cargo "$@"${filters && ` $rest ${filters}`}`;
    return wrapping('cargo', project, test);
  },
  ending: { call: /^cargo (\+\S+ )?test\b/, cutShort: /\(signal: \d+|^error: could not compile/m },
  reports: { prefix: 'cargo-report' },
  read,
  compilesTogether: true,
  keeps: ['target'],
};
