import { availableParallelism, cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { fleet } from './fleet.ts';
import { manyFiles, manyPullRequests } from './growth.ts';
import { commands, idle, openPullRequest } from './idle.ts';
import { realRepository } from './real-repository.ts';
import { longLife, oneTicket, otherSizes, slots } from './tickets.ts';

const PARTS = {
  commands,
  idle,
  openPullRequest,
  oneTicket,
  otherSizes,
  manyFiles,
  manyPullRequests,
  slots,
  longLife,
  fleet,
};

const text = { type: 'string' };
const { values, positionals: asked } = parseArgs({
  options: { repo: text, commit: text, rounds: text },
  allowPositionals: true,
});
const unknown = asked.find((name) => !Object.hasOwn(PARTS, name));
if (unknown)
  throw new Error(`There is no part "${unknown}". The parts are: ${Object.keys(PARTS).join(', ')}.`);

console.log(
  `Node ${process.version}, ${availableParallelism()} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}\n`,
);
console.log('| Figure | Measured | Target |\n|---|---|---|');
const report = (...cells) => console.log(`| ${cells.join(' | ')} |`);
if (values.repo) await realRepository(report, values);
for (const name of asked.length > 0 || values.repo ? asked : Object.keys(PARTS)) await PARTS[name](report);
