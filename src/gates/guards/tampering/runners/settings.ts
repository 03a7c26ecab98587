import { posix } from 'node:path';
import type { ReadSources } from '../../../../ports/syntax.ts';
import { languageOf } from '../../../../syntax/languages.ts';

/** One value of a runner's configuration. A list gives one setting for each element. */
export interface Setting {
  file: string;
  /** Such as `test.coverage.exclude`. */
  key: string;
  value: string;
}

type Entry = [key: string, value: string];

const OWN_FILE =
  /^((vitest|jest)(\.[\w-]+)*\.(config|workspace)(\.[\w-]+)*\.([cm]?[jt]s|json)|\.(nycrc|c8rc|mocharc)(\.\w+)?|\.coveragerc|\.?pytest\.(ini|toml)|tox\.ini|\.?codecov\.ya?ml)$/;
const SHARED_FILE = /^(package\.json|pyproject\.toml|setup\.cfg|vite\.config\.[cm]?[jt]s)$/;
const RUNNER_SECTION = /^(jest|c8|nyc|mocha|test|tool[.:](pytest|coverage|tox)|coverage:\w+)\./;

export function isRunnerConfig(path: string): boolean {
  return OWN_FILE.test(posix.basename(path)) || SHARED_FILE.test(posix.basename(path));
}

/** Throws where the file cannot be parsed. */
export async function readSettings(
  file: string,
  text: string | null,
  readSources: ReadSources,
): Promise<Setting[]> {
  if (text === null || !isRunnerConfig(file)) return [];
  const entries = await entriesOf(file, text.replace(/^\uFEFF/, ''), readSources);
  const isOwn = OWN_FILE.test(posix.basename(file)) && !/^vitest.*config/.test(posix.basename(file));
  return entries
    .filter(([key]) => isOwn || RUNNER_SECTION.test(key))
    .map(([key, value]) => ({ file, key, value }));
}

async function entriesOf(file: string, text: string, readSources: ReadSources): Promise<Entry[]> {
  const [reading] = languageOf(file) ? await readSources([{ path: file, text }]) : [];
  if (reading?.outline.hasErrors) throw new SyntaxError(`${file} cannot be parsed.`);
  if (reading) return reading.settings;
  if (file.endsWith('.toml')) return dataEntries((await import('smol-toml')).parse(text), '');
  if (/\.(ini|cfg|coveragerc)$/.test(file)) return iniEntries(text);
  return dataEntries(
    file.endsWith('package.json') ? JSON.parse(text) : (await import('yaml')).parse(text),
    '',
  );
}

function dataEntries(data: unknown, key: string): Entry[] {
  if (Array.isArray(data)) return data.flatMap((item) => dataEntries(item, key));
  if (typeof data !== 'object' || data === null) return [[key, String(data)]];
  return Object.entries(data).flatMap(([name, value]) =>
    dataEntries(value, key === '' ? name : `${key}.${name}`),
  );
}

function iniEntries(text: string): Entry[] {
  let [section, name] = ['', ''];
  return text.split(/\r?\n/).flatMap((line): Entry[] => {
    const [, heading] = /^\s*\[(.+)\]\s*$/.exec(line) ?? [];
    if (heading !== undefined) section = heading;
    if (heading !== undefined || /^\s*([#;]|$)/.test(line)) return [];
    const [, key = name, value = line] = /^([\w-]+)\s*[=:](.*)$/.exec(line) ?? [];
    name = key;
    return value.trim() === '' ? [] : [[`${section}.${name}`, value.trim()]];
  });
}
