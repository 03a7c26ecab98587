import { InvalidArgumentError, Option, type Command } from 'commander';
import type { LazyAction } from './action.ts';

const MAX_REPEATS = 100;

export function addEval(program: Command, lazily: LazyAction): void {
  const evaluation = program
    .command('eval')
    .description('measure the critic on cases with known answers')
    .option('--critic-only', 'leave out the gates and guards')
    .option('--lane <name>', "use this lane's agents, prompts and rubric")
    .option('--repeats <n>', 'review each case this many times', repeatsIn, 1)
    .option(
      '--cases <dir>',
      'a folder of cases (default: the built-in cases; for add, eval-cases beside the config)',
    )
    .option('--only <glob>', 'only the cases whose names match')
    .option('--json', 'print one JSON document')
    .action(lazily(async () => (await import('./commands/eval.ts')).evaluate));

  evaluation
    .command('add')
    .description('make a case from a past run')
    .argument('<key>', 'the ticket')
    .addOption(new Option('--defect <file[:line]>', 'the change had a defect there').conflicts('clean'))
    .option('--clean', 'the change deserved to pass')
    .option('--review <name>', 'the review whose commit is meant (default: the latest)')
    .action(lazily(async () => (await import('./commands/eval.ts')).addCase));
}

function repeatsIn(text: string): number {
  const repeats = Number(text);
  if (Number.isInteger(repeats) && repeats >= 1 && repeats <= MAX_REPEATS) return repeats;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_REPEATS}.`);
}
