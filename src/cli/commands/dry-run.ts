import { previewRun } from '../../app/dry-run/dry-run.ts';
import { printable } from '../../app/printable.ts';
import { columns, type CommandTerminal } from '../terminal.ts';

export async function dryRun(cli: CommandTerminal): Promise<void> {
  const { picked, left, files, concurrency } = await previewRun(cli);
  const text = [
    picked.length === 0
      ? 'Nothing would be picked.\n'
      : `Would pick, in this order, ${concurrency} at a time:\n`,
    columns(picked.map(({ key, reason }, index) => [`  ${index + 1}.`, key, reason])),
    left.length === 0 ? '' : '\nWould not pick:\n',
    columns(left.map(({ key, reason }) => [`  ${key}`, reason])),
    files.length === 0 ? '' : '\nWould first try to file these, and then pick from them too:\n',
    ...files.map((file) => `  ${file}\n`),
  ];
  cli.stdout.write(printable(text.join('')));
}
