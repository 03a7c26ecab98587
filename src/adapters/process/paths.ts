import { accessSync, constants, lstatSync, readlinkSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { unlessThrown } from '../../basics/unless-thrown.ts';
import type { Environment } from './host.ts';

const MAX_LINKS = 40;

/** Also true of the folder itself. Both paths are absolute and normal. */
export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);
}

/** The absolute entries of a list such as PATH. */
export function pathList(list = ''): string[] {
  return list
    .split(delimiter)
    .filter((entry) => isAbsolute(entry))
    .map((entry) => resolve(entry));
}

/** Relative PATH entries are passed over: they would let a repository supply the program. */
export function findProgram(name: string, env: Environment, cwd: string): string | undefined {
  const candidates = name.includes('/')
    ? [resolve(cwd, name)]
    : pathList(env.PATH ?? '/usr/bin:/bin').map((folder) => join(folder, name));
  return candidates.find((file) =>
    unlessThrown(() => {
      accessSync(file, constants.X_OK);
      return statSync(file).isFile();
    }),
  );
}

export interface Route {
  real: string;
  isFolder: boolean;
  /** Every symbolic link on the way there. */
  links: { path: string; target: string }[];
}

/** Undefined when the path leads nowhere that this user can see. */
export function trace(path: string): Route | undefined {
  const route: Route = { real: '/', isFolder: true, links: [] };
  const ahead = path.split('/');
  try {
    for (let part = ahead.shift(); part !== undefined; part = ahead.shift()) {
      const next = join(route.real, part);
      const stats = lstatSync(next, { throwIfNoEntry: false });
      if (stats === undefined || route.links.length > MAX_LINKS) return undefined;
      if (stats.isSymbolicLink()) {
        const target = readlinkSync(next);
        route.links.push({ path: next, target });
        route.real = isAbsolute(target) ? '/' : dirname(next);
        ahead.unshift(...target.split('/'));
      } else Object.assign(route, { real: next, isFolder: stats.isDirectory() });
    }
  } catch {
    return undefined;
  }
  return route;
}

/** Many tools skip what lies under a dot folder or `node_modules`, and many scripts break on a space. */
export function isPlainPath(path: string): boolean {
  return !/\/(\.|node_modules(\/|$))|[^\p{L}\p{N}_/.@+-]/u.test(path);
}
