import type { Git } from '../../adapters/git/git-cli.ts';
import { subjectFor } from '../../branches/commit-message.ts';
import { CASE_KEY, type Case } from '../../evaluation/load-cases.ts';

/** Fixed, so that every repeat of a case has the same commits. */
const COMMITTER = 'Lanekeeper <lanekeeper@localhost> 1750000000 +0000';

/** Makes a bare repository of two commits, the base and the change. It holds nothing else of the case. */
export async function writeRepository(
  git: Git,
  dir: string,
  { ticket, base, change, executable }: Pick<Case, 'ticket' | 'base' | 'change' | 'executable'>,
): Promise<void> {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const entry = ([path, text]: [string, string | null]): string =>
    text === null
      ? `D ${JSON.stringify(path)}\n`
      : `M ${executable.includes(path) ? 755 : 644} inline ${JSON.stringify(path)}\n${data(text)}`;
  const commit = (subject: string, files: Case['change']): string =>
    `commit refs/heads/main\ncommitter ${COMMITTER}\n${data(subject)}${Object.entries(files).map(entry).join('')}`;

  await git(['init', '--quiet', '--bare', '--object-format=sha1', '--initial-branch=main', dir]);
  await git(['fast-import', '--quiet'], {
    env: { GIT_DIR: dir },
    input: commit('Start the project', base) + commit(subjectFor(ticket.summary, CASE_KEY), change),
  });
}
