import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { excerpt } from '../../basics/markdown.ts';
import type { Journal } from '../../ports/journal.ts';
import type { History } from '../../ports/repository.ts';
import { languageOf } from '../../syntax/languages.ts';
import type { CommandName, Execution } from './executor.ts';

/** The commands whose edits count. `format` and `lint` are there to edit. The others also write fixtures and stamps. */
export const EDITORS: CommandName[] = ['format', 'build', 'lint', 'test'];

const PATCH_CHARACTERS = 8000;

/** What a command did to the change's own files, for the `format` step to commit. */
const Edits = z.object({ tree: z.string(), by: z.string() });
export type Edits = z.infer<typeof Edits>;

type Read = Journal['artefact'];

export async function editsOn(artefact: Read, tree: string): Promise<Edits | null> {
  return parseJson(Edits, (await artefact(`edits-${tree}.json`)) ?? '') ?? null;
}

/**
 * Keeps a command's edits to the `editable` files, and gives them as a patch. Null when it made none. A command that
 * edits its own result would never end, so then there is only the patch.
 */
export async function keepEdits(
  { history, journal }: { history: History; journal: Journal },
  commit: string,
  { name, edited, passed }: Execution,
  editable: string[],
): Promise<string | null> {
  const isFixer = name === 'format' || name === 'lint';
  if (edited === null || !EDITORS.includes(name) || (!isFixer && !passed)) return null;
  const before = await history.treeOf(commit);
  const tree = await history.overlay(commit, edited, isFixer ? editable : editable.filter(languageOf));
  if (tree === before) return null;
  const editors = (await journal.artefact(`editors-${before}`))?.split(' ') ?? [];
  const artefacts = [
    { name: `edits-${before}.json`, text: JSON.stringify({ tree, by: name }) },
    { name: `editors-${tree}`, text: [...editors, name].join(' ') },
  ];
  if (!editors.includes(name)) await journal.add({ artefacts });
  return excerpt((await history.patch(before, tree)) ?? '', PATCH_CHARACTERS);
}
