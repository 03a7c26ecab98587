import { isAbsolute, posix } from 'node:path';
import * as z from 'zod';
import { digest } from '../../basics/digest.ts';
import { complaintIn, withoutLogin } from './remote.ts';
import { settingsAt, type Sources } from './sources.ts';
import { removalOf, SUBMODULE, treeWith } from './trees.ts';

export const Submodule = z.object({
  /** From the top of the worktree. */
  path: z.string(),
  commit: z.string(),
  /** Null for one that stays an empty folder. `parent` is the path of the repository that names it. */
  source: z.object({ name: z.string(), url: z.string(), parent: z.string() }).nullable(),
});
export type Submodule = z.infer<typeof Submodule>;

export interface WithSubmodules {
  /** Has each submodule's files as an ordinary folder, so that our git never looks into a `.git` there. */
  tree: string;
  /** Each before those inside it. */
  submodules: Submodule[];
  missing: string[];
}

/** A repository in the worktree. `base` is its commit on the base branch, whose `.gitmodules` is the one that counts. */
interface Place {
  path: string;
  url: string;
  base: () => Promise<string | null>;
}

/** Submodules' commits are fetched into our one clone, under refs of their own. */
export async function withSubmodules(
  sources: Sources,
  commit: string,
  place: Place = { path: '', url: sources.url, base: sources.base },
): Promise<WithSubmodules> {
  const { git, history } = sources;
  const { files, modes } = await history.listing(commit);
  const links = [...modes].flatMap(([path, mode]) => (mode === SUBMODULE ? path : []));
  const found: WithSubmodules = { tree: await history.treeOf(commit), submodules: [], missing: [] };
  if (links.length === 0) return found;

  const base = await place.base();
  const settings = await settingsAt(sources, base, '.gitmodules');
  const folders = new Map<string, string>();
  for (const link of links) {
    const submodule = { path: posix.join(place.path, link), commit: files.get(link) ?? '' };
    const named = sourceOf(link, settings, place.url);
    const problem = named
      ? await fetched(sources, named.url, submodule.commit)
      : 'the base branch gives no URL for it, or has `update = none`';
    if (!named || problem !== null) {
      found.submodules.push({ ...submodule, source: null });
      found.missing.push(`The submodule ${submodule.path} is empty: ${problem}`);
      continue;
    }
    const inner = await withSubmodules(sources, submodule.commit, {
      path: submodule.path,
      url: named.url,
      async base() {
        const pinned = base === null ? undefined : (await history.files(base)).get(link);
        return pinned && (await fetched(sources, named.url, pinned)) === null ? pinned : null;
      },
    });
    folders.set(link, inner.tree);
    const source = { name: named.name, url: withoutLogin(named.url), parent: place.path };
    found.submodules.push({ ...submodule, source }, ...inner.submodules);
    found.missing.push(...inner.missing);
  }
  return { ...found, tree: await treeWith(git, history.clonePath, commit, links.map(removalOf), folders) };
}

function sourceOf(
  path: string,
  settings: Map<string, string>,
  parentUrl: string,
): { name: string; url: string } | null {
  const key = [...settings].find(
    ([one, value]) => one.endsWith('.path') && posix.join(value, '.') === path,
  )?.[0];
  const name = key?.slice('submodule.'.length, -'.path'.length);
  const url = settings.get(`submodule.${name}.url`);
  if (name === undefined || url === undefined || settings.get(`submodule.${name}.update`) === 'none')
    return null;
  return { name, url: resolved(url, parentUrl) };
}

/** `../lib.git` starts at the URL of the repository that names it, in any of git's forms. */
export function resolved(url: string, parentUrl: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const [, host = '', path = ''] = /^(\w+:\/\/[^/]*|[^/]+:)?(.*)$/s.exec(parentUrl) ?? [];
  return host + posix.join(path, url);
}

/** Why the commit could not be had, or null. */
async function fetched(sources: Sources, url: string, commit: string): Promise<string | null> {
  const { history, remote, fetching } = sources;
  if (await history.has(commit)) return null;
  const refs = `refs/submodules/${digest(url)}`;
  // Git then refuses paths on this machine, as it does for any submodule, unless the repository is one itself.
  const isLocal = isAbsolute(sources.url) || sources.url.startsWith('file:');
  const env = { GIT_PROTOCOL_FROM_USER: isLocal ? '1' : '0' };
  // The other host is told of no commit of this repository's.
  const flags = ['--progress', '--no-tags', '--no-write-fetch-head', `--negotiation-tip=${refs}/*`];
  return fetching(`${url} ${commit}`, async () => {
    const fetch = (...refspecs: string[]): ReturnType<typeof remote> =>
      remote(url, ['fetch', ...flags, '--', url, ...refspecs], { env });
    if ((await fetch(`${commit}:${refs}/commits/${commit}`)).exitCode === 0) return null;
    // Not every server gives a commit by its id.
    const all = await fetch(`+refs/heads/*:${refs}/heads/*`, `+refs/tags/*:${refs}/tags/*`);
    if (all.exitCode !== 0) return `${withoutLogin(url)} cannot be reached: ${complaintIn(all)}`;
    return (await history.has(commit)) ? null : `${withoutLogin(url)} has no commit ${commit.slice(0, 8)}.`;
  });
}
