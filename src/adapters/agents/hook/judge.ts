import { basename, dirname, join, relative, resolve } from 'node:path';
import * as z from 'zod/mini';
import { unlockedBy } from '../../../basics/protection.ts';
import { isInside, trace } from '../../process/paths.ts';
import { shellEffects, type Effect } from './shell-effects.ts';

export const Policy = z.object({
  worktree: z.string(),
  globs: z.array(z.string()),
  unlocked: z.array(z.string()),
});
export type Policy = z.infer<typeof Policy>;

const OptionalText = z.optional(z.string());

/** The CLIs agree on the envelope, and each has its own names inside. */
export const ToolCall = z.object({
  cwd: OptionalText,
  tool_name: z.string(),
  tool_input: z.object({
    file_path: OptionalText,
    filePath: OptionalText,
    command: OptionalText,
    patchText: OptionalText,
    dir_path: OptionalText,
    workdir: OptionalText,
  }),
});
export type ToolCall = z.infer<typeof ToolCall>;

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** Why the writer may not make this call, or undefined when it may. */
export function objectionTo(call: ToolCall, policy: Policy): string | undefined {
  for (const effect of effectsOf(call, policy.worktree)) {
    if (effect.kind === 'push')
      return 'Lanekeeper commits and pushes your work. Leave your changes in the worktree.';
    if (effect.kind === 'rewrite')
      return "The branch's history must stay as it is. To undo a change, edit the file.";
    const path = lockedPath(effect.path, policy);
    if (path !== undefined) {
      return `${path} is a protected path. If the ticket needs it changed, answer with it in \`needsFiles\`.`;
    }
  }
  return undefined;
}

function effectsOf({ cwd = '.', tool_name: tool, tool_input: input }: ToolCall, worktree: string): Effect[] {
  const dir = resolve(worktree, cwd, input.dir_path ?? input.workdir ?? '.');
  const text = input.command ?? input.patchText ?? '';
  const patched =
    text.includes('apply_patch') || tool === 'apply_patch' ? [...text.matchAll(PATCHED_FILE)] : [];
  const files = [input.file_path, input.filePath, ...patched.map(([, path]) => path?.trim())];
  return [
    ...files.flatMap((file): Effect[] => (file ? [{ kind: 'edit', path: resolve(dir, file) }] : [])),
    ...(tool === 'apply_patch' ? [] : shellEffects(text, dir)),
  ];
}

function lockedPath(file: string, { worktree, globs, unlocked }: Policy): string | undefined {
  const [root, real] = [realPath(worktree), realPath(file)];
  if (!isInside(real, root)) return undefined;
  const path = relative(root, real);
  if (/(^|\/)\.git(\/|$)/i.test(path)) return path;
  // A path that a plan would have to unlock is one that the guard rejects. Asking it keeps the two in step.
  return unlockedBy([path], { globs, except: unlocked })[0];
}

/** Follows links as far as the path exists. */
function realPath(path: string): string {
  return trace(path)?.real ?? join(realPath(dirname(path)), basename(path));
}
