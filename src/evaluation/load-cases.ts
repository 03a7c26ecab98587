import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { UsageError } from '../basics/errors.ts';
import { readYaml } from '../config/yaml-file.ts';
import type { TicketDraft } from '../ports/tracker.ts';
import { parseTicketFile } from '../tickets/ticket-file.ts';
import { CaseFile } from './case.ts';

const YAML_SUFFIX = /\.ya?ml$/i;

/** One key for all, so that it tells a critic nothing. */
export const CASE_KEY = 'TASK-1';

export interface Case extends Omit<CaseFile, 'ticket'> {
  name: string;
  ticket: TicketDraft;
}

export function shippedCases(root: string): string {
  return join(root, 'examples', 'eval-cases');
}

/** The folder's cases by name, which is the file's without its suffix. */
export async function loadCases(dir: string, only?: string): Promise<Case[]> {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`${dir} is not a folder. Give --cases a folder of case files.`);
  const files = (await readdir(dir)).filter((file) => YAML_SUFFIX.test(file) && !file.startsWith('.'));
  if (files.length === 0)
    throw new UsageError(`${dir} holds no .yaml file. Make a case with "lanekeeper eval add".`);

  const nameOf = (file: string): string => file.replace(YAML_SUFFIX, '');
  const chosen = only
    ? files.filter((file) => picomatch.isMatch(nameOf(file), nameOf(only), { nocase: true }))
    : files;
  if (chosen.length === 0)
    throw new UsageError(`No case matches "${only}". Give --only a glob over the file names in ${dir}.`);

  const cases: Case[] = [];
  for (const file of chosen.toSorted()) {
    const written = await readYaml(join(dir, file), CaseFile);
    const ticket = parseTicketFile(written.ticket, `The ticket in ${join(dir, file)}`);
    cases.push({ ...written, name: nameOf(file), ticket: { ...ticket, key: CASE_KEY } });
  }
  return cases;
}
