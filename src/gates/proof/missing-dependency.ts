import { stripVTControlCharacters } from 'node:util';
import { isTestFile } from '../../basics/file-kinds.ts';

/** How each toolchain says that it cannot find something. The first group is its name. */
const NOT_FOUND = [
  /(?:^E? *(?:ModuleNotFound|Import)Error|python[\d.]*): No module named '?([\w.]+)/gm,
  /Cannot find (?:module|package) ['"]([^'"]+)['"]/g,
  /Failed to (?:resolve import|load url) "?([^\s"]+)/g,
  /(?:no required module provides package|cannot find package|missing go\.sum entry for module providing package) "?([\w./-]+)/g,
  /cannot load such file -- (\S+)/g,
  /(?:can't find crate for|use of (?:undeclared crate or module|unresolved module or unlinked crate)) `(\w+)`/g,
  /error: package ([\w.]+) does not exist/g,
  /no such module '(\w+)'/g,
  /^(?:\S*sh|make(?:\[\d+\])?): (?:(?:line )?\d+: )?(\S+): (?:(?:command )?not found|No such file or directory)/gim,
  /^zsh:(?:\d+:)? command not found: (\S+)/gm,
  /^\S*env: ['‘]?([\w.-]+)['’]?: No such file/gm,
  /^error Command "(\S+)" not found/gm,
];
const ASSERTION_FAILED =
  /^(E +assert |[\sE]*AssertionError\b|\s*expect\(received\)|--- FAIL: )|\bERR_ASSERTION\b/m;
/** Relative paths, and the aliases that projects give their own source folder. */
const OWN_PATH = /^([.#$~/]|@\/|file:|src\/)/;

/**
 * Names the third-party package or program whose absence failed a run on the base. Such a run proves
 * nothing. One that failed on an assertion, or for want of the change's own code, is truly red.
 */
export function missingDependency(output: string, changedPaths: string[]): string | null {
  const text = stripVTControlCharacters(output);
  if (ASSERTION_FAILED.test(text)) return null;
  const missing = NOT_FOUND.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name = '']) => name));
  const sources = changedPaths.filter((path) => !isTestFile(path));
  const isOwn = (name: string): boolean =>
    (OWN_PATH.test(name) && !name.includes('node_modules/') && !name.includes('venv/')) ||
    sources.some((path) => provides(path, name));
  return missing.some(isOwn) ? null : (missing[0] ?? null);
}

/** Whether a changed file is the module, or lies in the package, that an import names. */
function provides(path: string, name: string): boolean {
  const place = `/${path.replace(/\.\w+$/, '')}/`.toLowerCase();
  const segments = name
    .toLowerCase()
    .replace(/\.([cm]?[jt]sx?|sh|py|rb)$/, '')
    .split(name.includes('/') ? '/' : '.');
  if (place.includes(`/${segments.join('/')}/`)) return !isNamesake(path, segments);
  // A Go module or a workspace package puts its own name before the path.
  return segments.length > 1 && /^@|\./.test(segments[0] ?? '') && place.includes(`/${segments.at(-1)}/`);
}

/** `src/yaml.ts` is not what `import 'yaml'` loads, nor is `shop/adapters/redis.py` what `import redis` does. */
function isNamesake(path: string, segments: string[]): boolean {
  const [name] = segments;
  if (segments.length > 1) return false;
  if (/\.[cm]?[jt]sx?$/.test(path))
    return !path
      .split('/')
      .slice(0, -1)
      .includes(name ?? '');
  return path.endsWith(`/${name}.py`) && path.split('/').length > 2;
}
