// Runs the tampering guard over the last N commits of the repository in the current directory.
// Usage: node scripts/tamper-history.mjs [N=200]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const STATUSES = { A: 'added', D: 'deleted', R: 'renamed' };
const KINDS = { 120000: 'symlink', 160000: 'submodule' };

const git = (...args) => execFileSync('git', args, { encoding: 'utf8', maxBuffer: 2 ** 30 });

async function loadGuard() {
  const root = fileURLToPath(new URL('..', import.meta.url));
  // Inside the project, where the bundle finds the parser.
  const folder = mkdtempSync(join(root, 'node_modules', '.tamper-history-'));
  const outfile = join(folder, 'guard.mjs');
  const contents = `export { guardTampering } from './src/gates/guards/tampering/index.ts';
    export { readSources } from './src/syntax/read.ts';`;
  process.on('exit', () => rmSync(folder, { recursive: true }));
  const stdin = { contents, resolveDir: root };
  await build({ stdin, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  return await import(outfile);
}

function linesOnlyIn(text, other) {
  const others = new Set(other?.split('\n'));
  const lines = (text?.split('\n') ?? []).map((line, index) => ({ number: index + 1, text: line }));
  return lines.filter((line) => !others.has(line.text));
}

function changesOf(commit) {
  const fields = git('diff-tree', '-r', '-M', '-z', '--root', '--no-commit-id', commit).split('\0');
  const changes = [];
  while (fields.length > 1) {
    const [oldMode, mode, oldBlob, blob, [letter]] = fields.shift().slice(1).split(' ');
    const oldPath = fields.shift();
    const path = letter === 'R' ? fields.shift() : oldPath;
    const read = (id, fileMode) => (/^(000000|160000)$/.test(fileMode) ? null : git('cat-file', 'blob', id));
    const texts = [read(oldBlob, oldMode), read(blob, mode)];
    const kind = KINDS[mode] ?? (texts.some((text) => text?.includes('\0')) ? 'binary' : 'text');
    const [before, after] = kind === 'binary' ? [null, null] : texts;
    const lines = { added: linesOnlyIn(after, before), removed: linesOnlyIn(before, after) };
    changes.push({
      path,
      oldPath,
      status: STATUSES[letter] ?? 'modified',
      kind,
      before,
      after,
      ...lines,
      patch: '',
    });
  }
  return changes;
}

const count = process.argv[2] ?? '200';
if (!/^[1-9]\d*$/.test(count)) {
  console.error(`"${count}" is not a number of commits. Usage: node scripts/tamper-history.mjs [N=200]`);
  process.exit(2);
}

const { guardTampering, readSources } = await loadGuard();
const commits = git('log', '--no-merges', `--max-count=${count}`, '--format=%h %s').trim().split('\n');
let alarms = 0;
for (const commit of commits) {
  const findings = await guardTampering(changesOf(commit.split(' ')[0]), {
    released: [],
    readSources,
    testCommands: ['npm test'],
  });
  if (findings.length === 0) continue;
  alarms += 1;
  console.log(commit);
  for (const { file, line, text } of findings) console.log(`  ${file}${line ? `:${line}` : ''}  ${text}`);
}
console.log(
  `${alarms} of ${commits.length} commits raised an alarm (${((100 * alarms) / commits.length).toFixed(1)}%).`,
);
