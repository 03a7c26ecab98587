import { lstat, mkdir, readdir, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import picomatch from 'picomatch';
import type { TestReports } from '../../../ports/repository.ts';

/** `untracked` lists the worktree's files that no commit holds and that a pathspec matches. */
export function testReports(
  root: string,
  folder: string,
  untracked: (pathspec: string) => Promise<string[]>,
): TestReports {
  // The command that wrote them ran the writer's code, so one may be a link to something of ours.
  async function taken(files: string[]): Promise<string[]> {
    const texts: string[] = [];
    for (const file of files) {
      if ((await lstat(file)).isFile()) texts.push(await readFile(file, 'utf8'));
      await rm(file, { recursive: true });
    }
    return texts;
  }

  return {
    async folder() {
      await mkdir(folder, { recursive: true });
      return realpath(folder);
    },
    async reset(files) {
      await rm(folder, { recursive: true, force: true });
      await mkdir(folder);
      for (const [name, text] of Object.entries(files)) {
        await mkdir(dirname(join(folder, name)), { recursive: true });
        await writeFile(join(folder, name), text, { mode: 0o755 });
      }
    },
    async take(prefix) {
      const names = await readdir(folder).catch(() => []);
      return taken(names.filter((name) => name.startsWith(prefix)).map((name) => join(folder, name)));
    },
    async takeFromTree(glob) {
      const matches = picomatch(glob.replace(/^\.\//, ''), { dot: true });
      const paths = await untracked(/\.\w+$/.exec(glob)?.[0].replace('.', '*.') ?? '.');
      return taken(paths.filter((path) => matches(path)).map((path) => join(root, path)));
    },
  };
}
