import { redactDiff } from '../core/redact-outside.ts';
import { Blocked } from '../core/step.ts';
import type { Context } from './context.ts';
import type { Bench } from './subject.ts';

/** Edits that no commit holds, left by a killed writer or made by hand, are saved before a checkout wipes them. */
export async function saveUnsaved(context: Context, { repository, worktree }: Bench): Promise<void> {
  const { run, config, store, lease, clock } = context;
  const unsaved = await worktree.unsaved();
  if (!unsaved) return;
  const name = `${run.key}-unsaved-${unsaved.tree.slice(0, 8)}.patch`;
  const text = redactDiff(await repository.patch(unsaved.since, unsaved.tree), context.redact);
  const path = await context.keepPatch({ name, text });
  const summary = `The worktree had uncommitted edits. They are saved as ${path} in the state folder.`;
  await worktree.checkout(unsaved.since);
  await store.commit(lease, {
    events: [{ at: clock.now(), kind: 'saved', summary, data: { artefact: name } }],
    artefacts: [{ name, text }],
  });
  if (config.branchPolicy.dirty === 'escalate') throw new Blocked(`${summary} (branchPolicy.dirty)`);
}
