import type { WriterAnswer } from '../../agents/role-answers.ts';
import { code } from '../../basics/markdown.ts';
import { isListed } from '../../basics/paths.ts';
import { unlockedBy } from '../../basics/protection.ts';
import { names, releasedBy } from '../../gates/proof/test-names.ts';
import type { Plan } from '../../run/plan.ts';
import type { Run } from '../../run/run.ts';
import { toolsIn, type Context, type WiderPlan } from './context.ts';

/** What a writer's answer asks for beyond the plan, or null. */
export async function widerPlanFor(
  context: Context,
  plan: Plan,
  answer: WriterAnswer,
): Promise<WiderPlan | null> {
  const { needsFiles } = answer;
  const locked = unlockedBy(needsFiles, await toolsIn(context).protection()).filter(
    (path) => !plan.unlocks.includes(path),
  );
  const unplanned = needsFiles.filter((path) => !isListed(path, plan.files));
  const wanted = [...new Set([...unplanned, ...locked])];
  const changesTests = answer.changesTests.filter(
    ({ name }) => !releasedBy(plan).some((known) => known.name === name) && !isOwnTest(context.run, name),
  );
  if (wanted.length + changesTests.length === 0) return null;
  const reason = [
    wanted.length > 0 && `The writer needs more files than the plan allows: ${wanted.map(code).join(', ')}.`,
    changesTests.length > 0 &&
      `The writer needs to change tests that the plan does not name: ${changesTests.map(({ name }) => code(name)).join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
  return { plan, wanted, locked, changesTests, reason };
}

/** A test that this ticket wrote may change without permission. If it turns out to be an old one, `oldTests` asks. */
function isOwnTest({ review }: Run, name: string): boolean {
  return review.tested.proving.some((test) => {
    const [file = '', titles] = test.name.split(/::(.*)/s);
    const written =
      titles === undefined
        ? { file: null, titles: file.split(' > ') }
        : { file, titles: titles.split(' > ') };
    return names(name, written) && !names(name, { ...written, titles: [] });
  });
}
