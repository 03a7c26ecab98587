import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { STRATEGIES } from '../../flows/factory/candidates.ts';
import { copyTree } from './copy-tree.ts';
import { grade } from './grade.ts';
import { Script } from './script.ts';

interface Call {
  role: string;
  prompt: string;
  ticketDir: string;
  worktree: string;
}

/** Keeps no state: each answer follows from the ticket's script, the prompt and the code in the worktree. */
export async function answerTo(call: Call): Promise<unknown> {
  const { role, prompt, ticketDir, worktree } = call;
  const file = join(ticketDir, 'script.json');
  if (!existsSync(file)) {
    const reason = "The demo's scripted model knows only the sample tickets. Set a coding CLI in `agents`.";
    if (role === 'planner') return { blocked: reason };
    throw new Error(reason);
  }
  const json: unknown = JSON.parse(readFileSync(file, 'utf8'));
  if (role === 'writer') return write(Script.parse(json), call);
  if (role === 'critic') return grade(Script.parse(json), worktree);
  // A ticket that is split has no code of its own.
  const script = Script.omit({ subject: true, probes: true }).parse(json);
  if (role.startsWith('reviewer:')) return { findings: [] };
  if (role === 'hotfixArbiter' && script.pick) return pickFrom(prompt, script.pick);
  const scripted = script.answers[role]?.findLast(({ when }) => prompt.includes(when));
  if (scripted) return scripted.answer;
  throw new Error(`The demo's scripted model has no part for the role "${role}".`);
}

/** A racer writes the draft that is named for its strategy. Any other writer writes the one after the code as it stands. */
function write({ subject }: Script, { prompt, ticketDir, worktree }: Call): object {
  const draftsDir = join(ticketDir, 'drafts');
  const codeIn = (dir: string): string | null =>
    existsSync(join(dir, subject.file)) ? readFileSync(join(dir, subject.file), 'utf8') : null;
  const drafts = existsSync(draftsDir) ? readdirSync(draftsDir).toSorted() : [];
  const strategy = Object.entries(STRATEGIES).find(([, words]) => prompt.includes(words))?.[0];
  const next =
    strategy ?? drafts[drafts.findIndex((draft) => codeIn(join(draftsDir, draft)) === codeIn(worktree)) + 1];
  if (next === undefined) return { blocked: 'The scripted writer has no further draft.' };
  copyTree(join(draftsDir, next), worktree);
  return {};
}

function pickFrom(prompt: string, { holding, reason }: NonNullable<Script['pick']>): object {
  const winner = prompt
    .split('name="fix ')
    .slice(1)
    .find((fix) => fix.includes(holding))?.[0];
  return winner === undefined ? { winner: null, reason: 'No fix removes the cause.' } : { winner, reason };
}
