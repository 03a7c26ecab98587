import type { Command } from 'commander';
import type { LazyAction } from './action.ts';

/** The `kb` and `learn` commands. */
export function addKnowledge(program: Command, lazily: LazyAction): void {
  addKb(program.command('kb').description("keep a repository's knowledge base"), lazily);
  addLearn(program.command('learn').description("learn from people's corrections"), lazily);
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function addKb(kb: Command, lazily: LazyAction): void {
  const load = (): Promise<typeof import('./commands/kb.ts')> => import('./commands/kb.ts');
  const command = (usage: string, description: string): Command =>
    kb.command(usage).description(description).option('--repo <dir>', 'the checkout', '.');

  command('init', 'turn the knowledge base on, and derive its first facts').action(
    lazily(async () => (await load()).init),
  );

  command('lint', 'fail on a dangling citation, a stale anchor or a hand-edited fact')
    .option('--json', 'print one JSON document')
    .action(lazily(async () => (await load()).check));

  command('add', 'write a node, and print its id')
    .argument('<type>', 'requirement, constraint, decision or standard')
    .argument('<text...>', 'one assertion; cite other nodes as kb:ID')
    .requiredOption('--anchor <path[#name]>', 'the test or file that proves it; may be repeated', collect)
    .option('--applies <glob>', 'other files that it applies to; may be repeated', collect)
    .option('--rationale <text>', 'why; a standard needs it')
    .option('--enforced-by <text>', 'the linter, test or review that enforces it; a standard needs it')
    .option('--replaces <id>', 'the node that this one retracts')
    .action(lazily(async () => (await load()).add));

  command('show <id>', 'print the node with this id, or whatever has replaced it')
    .option('--json', 'print one JSON document')
    .action(lazily(async () => (await load()).show));

  command('list [words...]', 'list the current nodes, or those that hold all the words')
    .alias('search')
    .option('--path <path>', 'only those that apply to this file; may be repeated', collect)
    .option('--json', 'print one JSON document')
    .action(lazily(async () => (await load()).list));

  command('retract <id> <reason...>', 'withdraw a node, with a new one that links back').action(
    lazily(async () => (await load()).retract),
  );

  command('confirm <id>', 'anchor a node to the code as it is now, once you have checked that it still holds')
    .option('--anchor <path[#name]>', 'new anchors in place of the old; may be repeated', collect)
    .action(lazily(async () => (await load()).confirm));

  command('facts', 'derive the facts from the code again').action(lazily(async () => (await load()).facts));
}

function addLearn(learn: Command, lazily: LazyAction): void {
  const load = (): Promise<typeof import('./commands/learn.ts')> => import('./commands/learn.ts');
  const command = (usage: string, description: string): Command =>
    learn.command(usage).description(description);

  command(
    'propose',
    'record the runs so far, and propose changes where people corrected the same thing three times',
  ).action(lazily(async () => (await load()).propose));

  command('list', 'list what is proposed, active and reverted, and flag what no longer fires')
    .option('--json', 'print one JSON document')
    .action(lazily(async () => (await load()).list));

  command('accept <id>', 'turn on a proposed guard, prompt line or rule').action(
    lazily(async () => (await load()).accept),
  );

  command('revert <id>', 'take a change out of use, or decline a proposal').action(
    lazily(async () => (await load()).revert),
  );

  command('replay [id]', 'check that a change, or every active one, still catches its golden case').action(
    lazily(async () => (await load()).replay),
  );
}
