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
    const run = await engine.store.runByKey(act.mend);
    if (!run?.build.work || run.planning.lane === null) throw new Error(`${act.mend} has no branch to mend.`);
    const subject = `${act.subject} (${act.mend})`;
    await folder.push(run.planning.lane, {
      branch: run.build.work.branch,
      files: sample(act.mend, 'mend'),
      subject,
    });
  }
}
