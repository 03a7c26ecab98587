import { join } from 'node:path';
import { readText } from '../../config/read-text.ts';
import { parseTicketFile } from '../../tickets/ticket-file.ts';
import type { Instance } from '../instance.ts';
import type { DemoFolder } from './folder.ts';
import type { Act } from './scenario.ts';

/** Does what a person would, through the same calls as `submit`, `approve` and `comment`. */
export async function perform(act: Act, folder: DemoFolder, { assembly, engine }: Instance): Promise<void> {
  const { tracker } = assembly();
  const sample = (key: string, name: string): string => join(folder.samples, 'tickets', key, name);
  if ('submit' in act) {
    const file = sample(act.submit, 'ticket.md');
    await tracker.submit(parseTicketFile(await readText(file), file));
  } else if ('approve' in act) {
    // A real planner may have stopped instead of planning.
    if ((await engine.store.runByKey(act.approve))?.planning.plan)
      await tracker.move(act.approve, 'planApproved');
  } else if ('comment' in act) {
    await tracker.comment(act.comment, act.text);
  } else {
    const key = 'merge' in act ? act.merge : act.fix;
    const run = await engine.store.runByKey(key);
    if (!run?.build.work || run.planning.lane === null) throw new Error(`${key} has no branch.`);
    const { lane } = run.planning;
    const { branch, laneBranch } = run.build.work;
    if ('merge' in act) await folder.merge(lane, laneBranch);
    else await folder.push(lane, { branch, files: sample(key, 'fix'), subject: `${act.subject} (${key})` });
  }
}
