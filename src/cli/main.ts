import { resolve } from 'node:path';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { DEFAULT_CONFIG } from '../app/runtime.ts';
import { Blocked, ServiceError, UsageError } from '../basics/errors.ts';
import type { LazyAction } from './action.ts';
import { addEval } from './eval-options.ts';
import { withInitOptions } from './init/options.ts';
import { addKnowledge } from './knowledge-options.ts';
import { EXIT, type Terminal } from './terminal.ts';

/** Runs one command line and gives its exit code. */
export async function main(args: string[], terminal: Terminal): Promise<number> {
  let exitCode: number = EXIT.ok;
  try {
    await programFor(terminal, (code) => (exitCode = code)).parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
    if (terminal.signal.aborted) return EXIT.failed;
    if (error instanceof Blocked) {
      terminal.stderr.write(`lanekeeper: ${error.message}\n`);
      return EXIT.needsPerson;
    }
    if (!(error instanceof UsageError || error instanceof ServiceError || isDiskFault(error))) throw error;
    terminal.stderr.write(`lanekeeper: ${error.message}\n`);
    return error instanceof UsageError ? EXIT.usage : EXIT.unavailable;
  }
}

function isDiskFault(error: unknown): error is Error {
  return error instanceof Error && 'syscall' in error;
}

export function programFor(terminal: Terminal, exit: (code: number) => void): Command {
  const program = new Command('lanekeeper')
    .description(manifest.description)
    .version(manifest.version)
    .option('--config <file>', 'the config file', DEFAULT_CONFIG)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    })
    .showHelpAfterError('Add --help to see what the command takes.')
    .exitOverride();
  const command = (usage: string, description: string): Command =>
    program.command(usage).description(description);
  const lazily: LazyAction =
    (load) =>
    async (...args) => {
      const configFile = resolve(terminal.cwd, program.opts<{ config: string }>().config);
      const perform = await load();
      const code = await perform({ ...terminal, configFile }, ...args);
      if (typeof code === 'number') exit(code);
    };

  command('run', 'take tickets to pull requests until stopped')
    .option('--once', 'work until nothing is due, then exit')
    .option('--dry-run', 'print what would be picked and why, and write nothing')
    .option('--lanes <names...>', 'in a fleet, the only lanes that this worker serves')
    .action(lazily(async () => (await import('./commands/run.ts')).run));

  command('demo', 'run the whole pipeline on sample tickets and repositories')
    .option('--flow <name>', 'the flow to show: staged, split, feature, chore or hotfix', 'staged')
    .option('--agent <kind>', 'use a real coding CLI, such as claude, in place of the scripted model')
    .option('--dir <folder>', 'an empty folder to work in (default: a new temporary one)')
    .action(lazily(async () => (await import('./commands/demo.ts')).demo));

  withInitOptions(command('init', 'write a config for a repository')).action(
    lazily(async () => (await import('./commands/init.ts')).init),
  );

  command('doctor', 'check the config against the real services, and write nothing')
    .option('--run', "also run each lane's commands on its base")
    .option('--json', 'print one JSON document')
    .action(lazily(async () => (await import('./commands/doctor.ts')).doctor));

  command('status', "show the queue, or one ticket's trail, verdicts and spend")
    .argument('[key]', 'a ticket')
    .option('--json', 'print one JSON document')
    .action(lazily(async () => (await import('./commands/status.ts')).status));

  command('review', 'run the gates, guards and critic on REF..HEAD of any checkout, with no tracker')
    .requiredOption('--repo <dir>', 'the checkout')
    .requiredOption('--base <ref>', 'where the change begins')
    .requiredOption('--ticket <file>', 'the ticket, as Markdown')
    .option('--lane <name>', "the lane whose commands apply (default: the ticket's label, or the only lane)")
    .option('--plan <file>', "a plan attachment or a planner's JSON, which turns on the scope guard")
    .option('--json', 'print one JSON document')
    .action(lazily(async () => (await import('./commands/review.ts')).review));

  command('submit', 'file a ticket, and print its key')
    .argument('<file>', 'the ticket as Markdown, or - for standard input')
    .option(
      '--attach <file>',
      'a log, image or PDF for the agents; repeat it for more',
      (file, earlier: string[] | undefined) => [...(earlier ?? []), file],
    )
    .action(lazily(async () => (await import('./commands/ticket.ts')).submit));

  command('approve', "approve a ticket's plan")
    .argument('<key>', 'the ticket')
    .action(lazily(async () => (await import('./commands/ticket.ts')).approve));

  command('comment', 'comment on a ticket: feedback on its plan, or a command such as @critic')
    .argument('<key>', 'the ticket')
    .argument('<text...>', 'the comment')
    .action(lazily(async () => (await import('./commands/ticket.ts')).comment));

  command('edit', "replace a local ticket's text, labels and epic, and open it again if it was cancelled")
    .argument('<key>', 'the ticket')
    .argument('[file]', 'the ticket as Markdown, or - for standard input; leave it out to print the ticket')
    .action(lazily(async () => (await import('./commands/ticket.ts')).edit));

  command('cancel', 'stop all work on a local ticket, and close it')
    .argument('<key>', 'the ticket')
    .action(lazily(async () => (await import('./commands/ticket.ts')).cancel));

  const state = (): Promise<typeof import('./commands/state.ts')> => import('./commands/state.ts');
  command('backup', 'copy the state into a folder; safe while the daemon runs')
    .argument('<dir>', 'a new or empty folder')
    .action(lazily(async () => (await state()).backup));

  command(
    'move-state',
    'copy the SQLite state in stateDir into the empty PostgreSQL database that the config names',
  ).action(lazily(async () => (await state()).moveState));

  command('pause', 'stop starting work; tickets in progress continue until they next have to wait').action(
    lazily(async () => (await state()).pause),
  );
  command('resume', 'take work again').action(lazily(async () => (await state()).resume));

  addKnowledge(program, lazily);
  addEval(program, lazily);
  return program;
}
