import { resolve } from 'node:path';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { ServiceError, UsageError } from '../basics/errors.ts';
import { Blocked } from '../run/step-result.ts';
import { addEval } from './eval-options.ts';
import { withInitOptions, type InitOptions } from './init/options.ts';
import { addKnowledge } from './knowledge-options.ts';
import { DEFAULT_CONFIG, EXIT, type Terminal } from './terminal.ts';

/** Runs one command line and gives its exit code. Each command's code loads only when it is chosen. */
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
  const config = (): string => resolve(terminal.cwd, program.opts<{ config: string }>().config);

  program
    .command('run')
    .description('take tickets to pull requests until stopped')
    .option('--once', 'work until nothing is due, then exit')
    .option('--dry-run', 'print what would be picked and why, and write nothing')
    .option('--lanes <names...>', 'in a fleet, the only lanes that this worker serves')
    .action(async (options: { once?: true; dryRun?: true; lanes?: string[] }) => {
      if (options.dryRun)
        return exit(await (await import('./commands/dry-run.ts')).dryRun(terminal, config()));
      return exit(
        await (
          await import('./commands/run.ts')
        ).run(terminal, config(), { ...options, once: options.once ?? false }),
      );
    });

  program
    .command('demo')
    .description('run the whole pipeline on sample tickets and repositories')
    .option('--flow <name>', 'the flow to show: staged, feature, chore or hotfix', 'staged')
    .option('--agent <kind>', 'use a real coding CLI, such as claude, in place of the scripted model')
    .option('--dir <folder>', 'an empty folder to work in; absent, a new temporary one')
    .action(async (options: { flow: string; agent?: string; dir?: string }) =>
      exit(await (await import('./commands/demo.ts')).demo(terminal, options)),
    );

  withInitOptions(program.command('init'))
    .description('write a config for a repository')
    .action(async (options: InitOptions) =>
      exit(await (await import('./commands/init.ts')).init(terminal, config(), options)),
    );

  program
    .command('doctor')
    .description('check the config against the real services, and write nothing')
    .option('--json', 'print one JSON document')
    .action(async ({ json = false }: { json?: boolean }) =>
      exit(await (await import('./commands/doctor.ts')).doctor(terminal, config(), { json })),
    );

  program
    .command('status')
    .description("show the queue, or one ticket's trail, verdicts and spend")
    .argument('[key]', 'a ticket')
    .option('--json', 'print one JSON document')
    .action(async (key: string | undefined, options: { json?: true }) =>
      exit(
        await (
          await import('./commands/status.ts')
        ).status(terminal, config(), { key, json: options.json ?? false }),
      ),
    );

  program
    .command('review')
    .description('run the gates, guards and critic on REF..HEAD of any checkout, with no tracker')
    .requiredOption('--repo <dir>', 'the checkout')
    .requiredOption('--base <ref>', 'where the change begins')
    .requiredOption('--ticket <file>', 'the ticket, as Markdown')
    .option('--lane <name>', "the lane whose commands apply; absent, the ticket's label or the only lane")
    .option('--plan <file>', "a plan attachment or a planner's JSON, which turns on the scope guard")
    .option('--json', 'print one JSON document')
    .action(
      async (options: {
        repo: string;
        base: string;
        ticket: string;
        lane?: string;
        plan?: string;
        json?: true;
      }) => exit(await (await import('./commands/review.ts')).review(terminal, config(), options)),
    );

  program
    .command('submit')
    .description('file a ticket, and print its key')
    .argument('<file>', 'the ticket as Markdown, or - for standard input')
    .action(async (file: string) =>
      exit(await (await import('./commands/ticket.ts')).submit(terminal, config(), file)),
    );

  program
    .command('approve')
    .description("approve a ticket's plan")
    .argument('<key>', 'the ticket')
    .action(async (key: string) =>
      exit(await (await import('./commands/ticket.ts')).approve(terminal, config(), key)),
    );

  program
    .command('comment')
    .description('comment on a ticket: feedback on its plan, or a command such as @critic')
    .argument('<key>', 'the ticket')
    .argument('<text...>', 'the comment')
    .action(async (key: string, words: string[]) =>
      exit(await (await import('./commands/ticket.ts')).comment(terminal, config(), key, words.join(' '))),
    );

  program
    .command('backup')
    .description('copy the state into a folder; safe while the daemon runs')
    .argument('<dir>', 'a new or empty folder')
    .action(async (dir: string) =>
      exit(await (await import('./commands/backup.ts')).backup(terminal, config(), dir)),
    );

  program
    .command('move-state')
    .description('copy the SQLite state in stateDir into the empty PostgreSQL database that the config names')
    .action(async () => exit(await (await import('./commands/move-state.ts')).moveState(terminal, config())));

  for (const [name, description] of [
    ['pause', 'stop taking work; tickets in hand go on until they wait'],
    ['resume', 'take work again'],
  ] as const) {
    program
      .command(name)
      .description(description)
      .action(async () =>
        exit(await (await import('./commands/pause.ts')).setPaused(terminal, config(), name === 'pause')),
      );
  }
  addKnowledge(program, terminal, config, exit);
  addEval(program, terminal, config, exit);
  return program;
}
