import { writeFiles } from './world/agents.ts';
import { createWorld, DESCRIPTION, planFor } from './world/index.ts';
import { SAMPLE_FILES } from './world/origin.ts';

const NO_SAMPLE = Object.fromEntries(Object.keys(SAMPLE_FILES).map((path) => [path, null]));

/** A repository that holds `base`. The result reviews one change to it, under a critic that gives full marks. */
export async function reviewing(base, options) {
  const world = await createWorld({ ...options, lane: { mutants: 8, ...options.lane } });
  world.origin.push('main', { ...NO_SAMPLE, ...base }, 'Start the shop');
  writeFiles(world.dir, { 'ticket.md': `# Reject negative refunds\n\n${DESCRIPTION}\n` });
  let count = 0;
  /** A null `plan` reviews with none. */
  return async (files, plan = {}) => {
    world.origin.push(`change-${count++}`, files, 'Reject negative refunds');
    writeFiles(world.dir, { 'plan.json': JSON.stringify(planFor('PAY-7', { files: ['**'], ...plan })) });
    const flags = ['--repo', 'checkout', '--base', 'HEAD~1', '--ticket', 'ticket.md', '--json'];
    const { stdout, stderr } = await world.cli('review', ...flags, ...(plan ? ['--plan', 'plan.json'] : []));
    if (stdout === '') throw new Error(stderr);
    const review = JSON.parse(stdout);
    return { ...review, stoppedBy: review.gates.find(({ result }) => result === 'failed')?.name ?? null };
  };
}
