import { distinctBy } from '../../basics/lists.ts';
import { isKnowledge } from '../../knowledge/files.ts';
import type { Commit, History } from '../../ports/repository.ts';
import { EVERYTHING } from '../../redaction/redact-all.ts';
import { ourNames } from '../../redaction/redact-outside.ts';
import type { Finding } from '../../run/finding.ts';
import type { Run } from '../../run/run.ts';
import type { Tools } from '../tools.ts';
import { guardSecrets, type AddedText } from './secrets.ts';

/** Every commit is read, since a secret that a later one removes would still be pushed. */
export async function secretsIn(
  { config, secrets }: Tools,
  { repository: history, ticket }: { repository: History; ticket: Pick<Run, 'keys'> },
  commits: Commit[],
): Promise<Finding[]> {
  const names = ourNames(ticket.keys);
  const files: AddedText[] = [];
  for (const commit of commits) {
    const message = commit.message.split('\n').map((text, index) => ({ number: index + 1, text }));
    const added = await addedBy(history, commit);
    const isWriteBack = commit.byWriter && added.every(({ path }) => isKnowledge(path));
    files.push(...added.map((file) => ({ ...file, ours: isWriteBack ? EVERYTHING : names })), {
      path: `the message of commit ${commit.id.slice(0, 8)}`,
      added: message,
      ours: commit.byWriter ? EVERYTHING : names,
    });
  }
  const last = commits.at(-1);
  const paths = last ? await history.paths(last.id) : [];
  return distinctBy(await guardSecrets(files, { allow: config.secrets.allow, known: secrets, paths }));
}

/** What a merge adds is what none of its parents had. */
async function addedBy(history: History, { id, parents }: Commit): Promise<AddedText[]> {
  if (parents.length === 0) {
    const files = await history.read(id, await history.paths(id));
    return files.map(({ name, text }) => ({
      path: name,
      added: text.split('\n').map((line, index) => ({ number: index + 1, text: line })),
    }));
  }
  const [first = [], ...others] = await Promise.all(parents.map((parent) => history.changes(parent, id)));
  return first.map(({ path, added }) => {
    const elsewhere = others.map(
      (changes) => new Set(changes.find((change) => change.path === path)?.added.map(({ number }) => number)),
    );
    return { path, added: added.filter(({ number }) => elsewhere.every((numbers) => numbers.has(number))) };
  });
}
