import { digest } from '../../basics/digest.ts';
import { failureExcerpt } from '../../basics/failure-excerpt.ts';
import { code, codeBlock, paragraphs } from '../../basics/markdown.ts';
import type { BaseResult } from '../../gates/commands/base-result.ts';
import type { Delivery } from '../../run/parts/position.ts';
import { commandIn } from '../../run/steering/read-command.ts';
import { mayApprove } from '../../run/steering/rules.ts';
import { sayOnce, type Context } from './context.ts';

const MARKER = 'broken-base-';
const OUTPUT_CHARACTERS = 3000;

/** Once for each command that fails, whether the plan is approved yet or not. */
export function tellOfBrokenBase(
  { ticket }: Context,
  branch: string,
  { command, run, setbacks }: BaseResult,
): Delivery[] {
  const body = paragraphs(
    `**The tests cannot run, even without a change.** The lane's ${command} command fails on ${code(branch)}: ${code(run.line)}`,
    codeBlock(failureExcerpt(run.output, OUTPUT_CHARACTERS)),
    `No code is written until the tests can run, and no attempt is used. Fix the branch or the lane's config, and this ticket will continue.${setbacks > 0 ? ' The command is also retried from time to time.' : ''} If the cause is on the machine, run \`lanekeeper doctor --run\` once it is fixed.`,
    'If this ticket is the repair, comment `@agent retry`, and the writer tries anyway.',
  );
  return sayOnce(ticket, MARKER + digest([command, run.line]).slice(0, 8), body);
}

/** Whether a person has answered the latest such comment with `@agent retry`. */
export function triesDespiteBase({ ticket: { comments }, config }: Context): boolean {
  const told = comments.findLastIndex(({ marker }) => marker?.startsWith(MARKER));
  return (
    told >= 0 &&
    comments
      .slice(told)
      .some(
        ({ marker, author, body }) =>
          marker === null &&
          commandIn(body)?.kind === 'retry' &&
          mayApprove(author, config.tracker.approvers ?? null),
      )
  );
}
