import { digest } from '../basics/digest.ts';
import { laneIn, repositoryIn, workIn } from '../branches/context.ts';
import { isDueAgain, storedBaseResult } from '../gates/commands/base-result.ts';
import { tellOfBrokenBase, triesDespiteBase } from './support/broken-base.ts';
import { workspaceIn } from './support/change.ts';
import { toolsIn, type Step } from './support/context.ts';
import { baseNow, peekAtBase } from './support/moved-base.ts';

/** No writer is paid for work that could not be tested. The answer is usually known from while the plan waited. */
export const checkBase: Step<'build'> = {
  async run(context) {
    const { run } = context;
    const { head, cutFrom, baseTip, laneTip, laneBranch } = workIn(run);
    if (head !== cutFrom) return { kind: 'passed' };
    const moved = run.position.wait && (await baseNow(context));
    if (moved?.hasMoved && digest(moved.tips) !== digest([baseTip, laneTip]))
      return {
        kind: 'rejected',
        cause: 'baseMoved',
        reason: 'The base has moved.',
        findings: [],
        changes: { build: { work: moved.work } },
      };

    const workspace = workspaceIn(await repositoryIn(context), run);
    const result = await toolsIn(context).commands.checkBase(workspace, head);
    if (result.state !== 'broken') return { kind: 'passed' };
    const {
      command,
      run: { line, output },
    } = result;
    if (triesDespiteBase(context)) {
      const text = `The ${command} command already fails before any change, and a person has asked you to try anyway: \`${line}\``;
      const findings = [{ source: command, severity: 'blocking', text, output } as const];
      return {
        kind: 'passed',
        trail: 'The tests cannot run on the base. The writer tries anyway.',
        changes: { build: { findings } },
      };
    }
    const branch = laneTip === null ? laneIn(context).base : laneBranch;
    return {
      kind: 'waiting',
      reason: `The tests cannot run on ${branch}: the ${command} command fails.`,
      seen: digest([[baseTip, laneTip], result.at]),
      deliveries: tellOfBrokenBase(context, branch, result),
    };
  },

  /** With another config there is no stored result. */
  async watch(context) {
    const keeper = { ...context, lane: laneIn(context) };
    const result = await storedBaseResult(keeper, workIn(context.run).head);
    const standing = result && !isDueAgain(keeper, result) ? result.at : null;
    return { seen: digest([await peekAtBase(context), standing]), free: false };
  },
};
