import { Blocked } from '../../basics/errors.ts';
import type { Repository, Worktree } from '../../ports/repository.ts';
import { redactDiff } from '../../redaction/redact-outside.ts';
import type { Document } from '../../run/ticket.ts';
import type { Context } from './context.ts';

/** Edits that no commit holds, left by a killed writer or made by hand, are saved before a checkout wipes them. */
export async function saveUnsaved(
  context: Context,
  repository: Repository,
  worktree: Worktree,
): Promise<void> {
  const { run, config, journal } = context;
  const unsaved = await worktree.unsaved();
  if (!unsaved) return;
  const name = `${run.key}-unsaved-${unsaved.tree.slice(0, 8)}`;
  const { where, patch } = await keep(context, repository, name, unsaved);
  const summary = `The worktree had uncommitted edits. ${where}`;
  await journal.add({
    events: [{ kind: 'saved', summary, data: patch ? { artefact: patch.name } : {} }],
    artefacts: patch ? [patch] : [],
  });
  context.log.info({ ticket: run.key, event: 'saved', summary }, 'progress');
  await worktree.checkout(unsaved.since);
  if (config.branchPolicy.dirty === 'escalate') throw new Blocked(`${summary} (branchPolicy.dirty)`);
}

async function keep(
  context: Context,
  repository: Repository,
  name: string,
  { since, tree }: { since: string; tree: string },
): Promise<{ where: string; patch: Document | null }> {
  const text = await repository.patch(since, tree);
  if (text === null) {
    const ref = await repository.keepUnsaved(name, await repository.scratch(tree, [since]));
    const where = `They are too large for a patch, and are saved as a commit: \`git fetch '${repository.clonePath}' ${ref}\``;
    return { where, patch: null };
  }
  const patch = { name: `${name}.patch`, text: redactDiff(text, context.redact) };
  return { where: `They are saved as ${await context.keepPatch(patch)} in the state folder.`, patch };
}
