import { playDemo, type DemoOptions } from '../../app/demo/play.ts';
import { printable } from '../../app/printable.ts';
import { endingOf } from '../demo/ending.ts';
import { createNarrator, narrate } from '../demo/narrator.ts';
import { EXIT, type Terminal } from '../terminal.ts';

export async function demo(cli: Terminal, options: DemoOptions): Promise<number> {
  const { folder, runs, problems } = await playDemo(cli, options, createNarrator(cli, options));
  if (problems.length > 0) narrate(cli, `\nThe demo cannot go on.\n${problems.join('\n')}`, 'red');
  cli.stdout.write(printable(endingOf(cli, folder, runs)));
  if (problems.length === 0) return EXIT.ok;
  return options.agent === undefined ? EXIT.failed : EXIT.unavailable;
}
