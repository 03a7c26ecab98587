import * as z from 'zod';
import { digest } from '../basics/digest.ts';
import { Artefact } from '../knowledge/learned/change.ts';
import type { FileChange } from '../ports/file-change.ts';
import type { Commit } from '../ports/repository.ts';
import type { Signal } from '../run/parts/history.ts';

/**
 * A person's correction, and the only evidence that a lesson can cite. The brand keeps any other value out: one comes
 * from a run's signals, which steering and the pull request write, or from a commit that the daemon did not make.
 */
export const HumanSignal = z
  .object({
    /** The same for one review or commit that concerns several tickets, so that it counts once. */
    id: z.string(),
    kind: z.enum(['rejection', 'override', 'assumption', 'edit']),
    author: z.string(),
    text: z.string(),
    at: z.iso.datetime(),
    /** The work that was corrected. Empty when its commits were gone before it was recorded. */
    artefact: Artefact,
    /** What an edit did to that work. */
    edits: z.array(z.object({ path: z.string(), added: z.array(z.string()), removed: z.array(z.string()) })),
  })
  .brand<'HumanSignal'>();
export type HumanSignal = z.infer<typeof HumanSignal>;

export function fromCorrection({ kind, author, text, commit, at }: Signal, artefact: Artefact): HumanSignal {
  const id = digest([kind, author, text, commit ?? at]);
  return HumanSignal.parse({ id, kind, author, text, at: new Date(at).toISOString(), artefact, edits: [] });
}

/** Null for a commit of ours or of a bot. */
export function fromCommit(
  { id, author, subject, byWriter }: Commit,
  { changes, artefact, at }: { changes: FileChange[]; artefact: Artefact; at: string },
): HumanSignal | null {
  if (byWriter || /\bbot\]?$/i.test(author)) return null;
  const edits = changes.map(({ path, added, removed }) => ({
    path,
    added: added.map(({ text }) => text),
    removed: removed.map(({ text }) => text),
  }));
  return HumanSignal.parse({ id, kind: 'edit', author, text: subject, at, artefact, edits });
}
