import { posix } from 'node:path';
import type { Lane } from '../../config/schema.ts';
import type { History } from '../../ports/repository.ts';
import { cargo } from './cargo.ts';
import { go } from './go.ts';
import { gradle } from './gradle.ts';
import { jest } from './jest.ts';
import { readJUnit } from './junit.ts';
import { maven } from './maven.ts';
import { mocha } from './mocha.ts';
import { nodeTest } from './node-test.ts';
import { pytest } from './pytest.ts';
import type { Project, Runner } from './runner.ts';
import { vitest } from './vitest.ts';

export const RUNNERS = [pytest, vitest, jest, mocha, nodeTest, go, cargo, maven, gradle];
const SCRIPTS =
  /^(package\.json|Makefile|[jJ]ustfile|tox\.ini|noxfile\.py|(scripts?\/)?[\w-]*test[\w-]*\.sh)$/;

/** Every run of the tests asks, and a repository may have a hundred thousand paths. */
const found = new WeakMap<string[], Runner[]>();

export async function projectAt(
  history: History,
  commit: string,
  lane: Lane,
): Promise<Omit<Project, 'root' | 'folder'>> {
  const { directory = '.' } = lane;
  const all = await history.paths(commit);
  const isInside = (path: string): boolean => path.startsWith(`${directory}/`);
  const paths = directory === '.' ? all : [...all.filter(isInside), ...all.filter((path) => !isInside(path))];
  const read: Project['read'] = async (wanted) => (wanted.length === 0 ? [] : history.read(commit, wanted));
  const scripts = await read(
    paths.filter((path) => SCRIPTS.test(isInside(path) ? path.slice(directory.length + 1) : path)),
  );
  return {
    directory,
    paths,
    read,
    commands: [lane.commands.test, ...scripts.map(({ text }) => text)].join('\n'),
  };
}

/** The runners that the project may use. A report that the lane names is the only one that is read. */
export function runnersFor({ paths }: Pick<Project, 'paths'>, { testReport, directory }: Lane): Runner[] {
  if (testReport === undefined) {
    const runners = found.get(paths) ?? RUNNERS.filter(({ sign }) => paths.some((path) => sign.test(path)));
    found.set(paths, runners);
    return runners;
  }
  const glob = posix.normalize(testReport);
  const reports = { glob: (directory ?? '.') === '.' ? glob : `{${directory}/,}${glob}` };
  return [
    { name: testReport, sign: /^/, mention: /^/, prepare: () => ({ lines: [] }), reports, read: readJUnit },
  ];
}

/** The runners whose results are to be expected, as far as can be told without running the command. */
export function recognisedIn(project: Pick<Project, 'paths' | 'commands'>, lane: Lane): string[] {
  return runnersFor(project, lane)
    .filter(({ mention }) => mention.test(project.commands))
    .map(({ name }) => name);
}
