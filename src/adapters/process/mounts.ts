import { lstatSync, readdirSync, readlinkSync, unlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isInside, trace, type Route } from './paths.ts';

/** What a sandboxed process sees. Everything else does not exist for it. */
export interface View {
  /** Scratch folders that stand in for the home and for /tmp. */
  standIns: { path: string; source: string }[];
  writable: string[];
  /** Named by the caller or the operator, so visible even inside a hidden folder. */
  readable: string[];
  /** Worked out from PATH and the command, so granted only where that gives nothing away. */
  inferred: string[];
  hidden: string[];
  /** Files that must stay hidden when they are saved anew, or first made, while the sandbox runs. */
  secrets?: string[];
  /** A folder that is shown at another path. Its own path is then a link to there. */
  moved?: { from: string; to: string };
}

interface Mount {
  kind: 'stand-in' | 'read' | 'write' | 'hide';
  path: string;
  /** Without the path, which comes last. */
  args: string[];
}

const OWN_DEVICES_AND_PROCESSES = ['--dev', '/dev', '--proc', '/proc'];

/** bubblewrap's arguments for a view. Only real paths are mounted, so no link leads around a hidden one. */
export function mountArguments(view: View): string[] {
  const hidden = routesTo(view.hidden);
  const writable = routesTo(view.writable);
  const readable = routesTo(view.readable);
  const inferred = routesTo(view.inferred).filter(
    ({ real, links }) =>
      !view.standIns.some(({ path }) => isInside(path, real)) &&
      !['/proc', '/dev'].some((folder) => isInside(real, folder)) &&
      !hidden.some((secret) => isInside(real, secret.real)) &&
      // An agent can plant a link wherever it can write.
      ![real, ...links.map(({ path }) => path)].some((path) =>
        writable.some((own) => isInside(path, own.real)),
      ),
  );

  const wanted: Mount[] = [
    ...view.standIns.map(({ path, source }) => mount('stand-in', path, '--bind', source)),
    ...[...inferred, ...readable].map(({ real }) => mount('read', real, '--ro-bind', real)),
    ...writable.map(({ real }) => mount('write', real, '--bind', real)),
    ...hidden.map(({ real, isFolder }) =>
      isFolder ? mount('hide', real, '--tmpfs') : mount('hide', real, '--ro-bind', '/dev/null'),
    ),
  ];

  const listed = withoutSecrets(view.secrets ?? [], wanted);
  wanted.push(...listed.mounts);

  // Parents first, so that the deepest rule for a path wins; for one path, the later rule above does.
  const mounts: Mount[] = [];
  const kindAt = (path: string): Mount['kind'] | undefined =>
    mounts.findLast((one) => isInside(path, one.path))?.kind;
  const showsHost = (path: string): boolean => kindAt(path) === 'read' || kindAt(path) === 'write';
  for (const one of wanted.toSorted((a, b) => a.path.length - b.path.length)) {
    const needed =
      one.kind === 'hide' ? showsHost(one.path) : one.kind !== 'read' || kindAt(one.path) !== 'read';
    if (needed) mounts.push(one);
  }

  const links = new Map(
    [...inferred, ...readable, ...writable, listed]
      .flatMap((route) => route.links)
      .map((link) => [link.path, link.target]),
  );
  const { from = '', to = from } = view.moved ?? {};
  const moved = (path: string): string =>
    from !== to && isInside(path, from) ? to + path.slice(from.length) : path;
  for (const one of mounts) one.path = moved(one.path);
  if (from !== to) links.set(from, to);
  for (const path of [...mounts.map((one) => one.path), ...links.keys()])
    removeLinksOnPath(path, view.standIns);
  return [
    ...mounts.flatMap(({ args, path }) => [...args, path]),
    ...[...links].flatMap(([path, target]) => (showsHost(path) ? [] : ['--symlink', target, path])),
    ...OWN_DEVICES_AND_PROCESSES,
    ...mounts.flatMap(({ path, args }) => (args[0] === '--tmpfs' ? ['--remount-ro', path] : [])),
    ...(mounts.some(({ path }) => path === '/') ? [] : ['--remount-ro', '/']),
  ];
}

/**
 * A mount over a file is lost when an editor renames a new one into its place. So a readable folder that holds a secret
 * is shown as an empty one, with each of its other entries mounted in. Copies that editors leave count as the secret.
 */
function withoutSecrets(secrets: string[], wanted: Mount[]): { mounts: Mount[]; links: Route['links'] } {
  const files = secrets.flatMap((path) =>
    [join(trace(dirname(path))?.real ?? '/', basename(path)), trace(path)?.real ?? []].flat(),
  );
  const byDepth = wanted.toSorted((a, b) => a.path.length - b.path.length);
  const folders = [...new Set(files.map(dirname))].filter(
    (folder) => folder !== '/' && byDepth.findLast(({ path }) => isInside(folder, path))?.kind === 'read',
  );
  const isSecret = (path: string): boolean => files.some((file) => isCopyOf(path, file));
  const entries = folders
    .flatMap((folder) => readdirSync(folder, { withFileTypes: true }))
    .map((entry) => ({ path: join(entry.parentPath, entry.name), entry }))
    .filter(
      ({ path, entry }) =>
        (entry.isDirectory() || !isSecret(path)) &&
        !folders.includes(path) &&
        !wanted.some((one) => one.path === path),
    );
  return {
    mounts: [
      ...folders.map((folder) => mount('hide', folder, '--tmpfs')),
      ...entries.flatMap(({ path, entry }) =>
        entry.isSymbolicLink() ? [] : mount('read', path, '--ro-bind-try', path),
      ),
    ],
    links: entries.flatMap(({ path, entry }) =>
      entry.isSymbolicLink() ? { path, target: readlinkSync(path) } : [],
    ),
  };
}

/** The file itself, or such as `.env~`, `..env.swp` and `.env.local`. */
function isCopyOf(path: string, file: string): boolean {
  const [before, after] = basename(path).split(basename(file));
  return (
    dirname(path) === dirname(file) && /^[.#]*$/.test(before ?? '') && /^([~#]|\..*)?$/.test(after ?? '/')
  );
}

/** A home outlasts a command, and a link left in it would lead the next command's mount point elsewhere. */
function removeLinksOnPath(path: string, standIns: View['standIns']): void {
  for (const standIn of standIns.filter((one) => isInside(path, one.path))) {
    let place = standIn.source;
    for (const part of relative(standIn.path, path).split('/')) {
      place = join(place, part);
      const stats = lstatSync(place, { throwIfNoEntry: false });
      if (stats?.isSymbolicLink()) unlinkSync(place);
      if (!stats?.isDirectory()) break;
    }
  }
}

function mount(kind: Mount['kind'], path: string, ...args: string[]): Mount {
  return { kind, path, args };
}

function routesTo(paths: string[]): Route[] {
  return [...new Set(paths)].flatMap((path) => trace(path) ?? []);
}
