import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../../basics/json.ts';
import { writeWhole } from '../../../basics/write-whole.ts';
import { Submodule } from '../submodules.ts';

/** What running Python or Node leaves behind, whether or not the repository ignores it. */
const USUAL_LITTER = [
  '__pycache__/',
  '*.pyc',
  '.pytest_cache/',
  '.mypy_cache/',
  '.ruff_cache/',
  '*.egg-info/',
  '.venv/',
  '.coverage',
  'node_modules',
  '.DS_Store',
];

/** What we know of a worktree. It is kept outside it, where no agent writes. */
export const Notes = z.object({
  clone: z.string(),
  /** Null while a checkout is under way. */
  commit: z.string().nullable().default(null),
  /** The commit's tree with its submodules' files, if it has any. */
  filled: z.string().nullable().default(null),
  submodules: z.array(Submodule).default([]),
  editedSubmodules: z.array(z.string()).default([]),
  gaps: z.array(z.object({ text: z.string(), isFatal: z.boolean() })).default([]),
  pristine: z.boolean().default(false),
  isWithCommand: z.boolean().default(false),
  built: z.boolean().default(false),
  setupId: z.string().nullable().default(null),
  boundTo: z.string().nullable().default(null),
  /** What set-up installed, which a checkout leaves in place. */
  installed: z.array(z.string()).default([]),
  /** When a lane command last ended. What is installed and newer than this was written by an agent. */
  tidiedAt: z.number().default(0),
  /** What lane commands have been seen to write, which a snapshot leaves out. */
  litter: z.array(z.string()).default([]),
});
export type Notes = z.infer<typeof Notes>;

/** A power cut can leave the file empty. */
export async function readNotes(folder: string): Promise<Notes | 'damaged' | null> {
  const file = join(folder, 'notes.json');
  return existsSync(file) ? (parseJson(Notes, await readFile(file, 'utf8')) ?? 'damaged') : null;
}

export async function writeNotes(folder: string, notes: Notes): Promise<void> {
  await writeWhole(join(folder, 'exclude'), excludesOf(notes));
  await writeWhole(join(folder, 'notes.json'), JSON.stringify(notes));
}

export function excludesOf({ litter }: Notes): string {
  return `${[...USUAL_LITTER, ...litter.map(patternFor)].join('\n')}\n`;
}

/** An ignore pattern that matches this one path. */
export function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}`;
}
