// Writes the licence of every bundled library beside the bundle, as those licences require.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { librariesInBundle } from './libraries.mjs';

const read = (...path) => readFileSync(join(...path), 'utf8');

function noticeOf({ folder, name, version, license, author }) {
  const names = readdirSync(folder);
  const files = names.filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const readme = names.find((file) => /^readme/i.test(file));
  const text =
    files.map((file) => read(folder, file)).join('\n') ||
    (readme && /^#+ licen[cs]e\b[^]*/im.exec(read(folder, readme))?.[0]) ||
    `The package holds no licence text.${author ? ` Its author is ${author.name ?? author}.` : ''}`;
  return `== ${name} ${version} (${license ?? 'see below'})\n\n${text.trim()}\n`;
}

const notices = (await librariesInBundle()).map(noticeOf);
writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  ['The files in this folder contain code from these libraries.\n', ...notices].join('\n'),
);
