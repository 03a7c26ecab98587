import { ServiceError } from '../../basics/errors.ts';
import type { GitResult } from './git-cli.ts';
import { withoutLogin } from './remote.ts';
import { settingsAt, type Sources } from './sources.ts';

export const NO_LFS =
  'Git LFS tracks files here, and git-lfs is not on PATH. Install it on the machine that runs Lanekeeper, for example with `apt install git-lfs`.';

/** Those that git-lfs itself takes from `.lfsconfig`, less the ones that let content go missing unnoticed. */
const COMMITTED_KEYS = /^(lfs\.(url|pushurl|fetchinclude|fetchexclude|.*\.access)|remote\.origin\.lfsurl)$/;

/**
 * For git's calls in a worktree, whatever the operator has set up. The filter works on what has been fetched, and has
 * no server: it would take one from the worktree's own `.lfsconfig`.
 */
export function filterSettings(hasLfs: boolean): string[] {
  return [
    'filter.lfs.clean=',
    'filter.lfs.smudge=',
    `filter.lfs.process=${hasLfs ? 'git-lfs filter-process' : ''}`,
    `filter.lfs.required=${hasLfs}`,
    'lfs.url=file:///dev/null',
    'lfs.skipdownloaderrors=true',
  ];
}

export async function attributeFilesIn({ history }: Sources, commit: string): Promise<string[]> {
  return (await history.paths(commit)).filter((path) => path.endsWith('.gitattributes'));
}

async function mentionsLfs(sources: Sources, commit: string): Promise<boolean> {
  const paths = await attributeFilesIn(sources, commit);
  const files = paths.length > 0 ? await sources.history.read(commit, paths) : [];
  return files.some(({ text }) => /^[^#\n]*\sfilter=lfs\b/m.test(text));
}

/** Found without git-lfs. */
export async function hasLargeFiles(sources: Sources, tree: string): Promise<boolean> {
  if (!(await mentionsLfs(sources, tree))) return false;
  const pointer = '^version https://git-lfs.github.com/spec/v1$';
  return (await sources.git(['grep', '--quiet', '-I', pointer, tree], { accept: [1] })).exitCode === 0;
}

/** Why some of the commit's files could not be had, or null. The rest are for a submodule. */
export async function fetchLargeFiles(
  sources: Sources,
  commit: string,
  { url, base }: Pick<Sources, 'url' | 'base'> = sources,
): Promise<string | null> {
  if (!(await mentionsLfs(sources, commit))) return null;
  return sources.fetching(`lfs ${commit}`, async () => {
    const result = await lfs({ ...sources, url, base }, ['fetch', 'origin', commit]);
    return result.exitCode === 0 ? null : `Some Git LFS files are only pointers: ${saidIn(result)}`;
  });
}

/** A pointer that is pushed without its content breaks every later clone. */
export async function pushLargeFiles(sources: Sources, commit: string): Promise<void> {
  if (!(await mentionsLfs(sources, commit))) return;
  const result = await lfs(sources, ['push', 'origin', commit]);
  if (result.exitCode === 0) return;
  const said = saidIn(result);
  const isDown = /dial tcp|timeout|connection re|unexpected EOF|server error|rate limit/i.test(said);
  throw new ServiceError('git', isDown ? 'transient' : 'permanent', `Git LFS files were not pushed: ${said}`);
}

async function lfs(sources: Sources, args: string[]): Promise<GitResult> {
  const committed = await settingsAt(sources, await sources.base(), '.lfsconfig');
  const config = [
    `remote.origin.url=${sources.url}`,
    'lfs.allowincompletepush=false',
    'lfs.fetchrecentalways=false',
    ...[...committed].flatMap(([key, value]) =>
      COMMITTED_KEYS.test(key) && !key.includes('=') ? `${key}=${value}` : [],
    ),
  ];
  // Progress keeps a long transfer from being taken for a silent remote.
  return sources.remote(sources.url, ['lfs', ...args], { config, env: { GIT_LFS_FORCE_PROGRESS: '1' } });
}

function saidIn({ text, stderr }: GitResult): string {
  const lines = `${text}\n${stderr}`
    .split(/[\r\n]+/)
    .filter((line) => !/^(\w+ing LFS objects|fetch:|hint:|$)/.test(line));
  return withoutLogin(lines.join(' ')).slice(-600);
}
