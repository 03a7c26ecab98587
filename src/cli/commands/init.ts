import type { InitOptions } from '../../app/init/options.ts';
import { writeConfig } from '../../app/init/write-config.ts';
import { printable } from '../../app/printable.ts';
import { redactOwn } from '../../redaction/redact-all.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import { ask } from '../init/ask.ts';
import { nextSteps } from '../init/next-steps.ts';
import { columns, type CommandTerminal } from '../terminal.ts';

export async function init(cli: CommandTerminal, options: InitOptions): Promise<void> {
  const written = await writeConfig(cli, options, (question) => ask(cli, question));
  const { loaded, lane, base, commands, agent, notes } = written;
  const { config, secrets } = loaded;
  const facts = { lane, base, ...commands, tracker: config.tracker.kind, forge: config.forge.kind, agent };
  const report = [
    `Wrote ${cli.configFile}\n`,
    columns(Object.entries(facts).map(([name, value]) => [`  ${name}`, value])),
    ...notes.map((note) => `${note}\n`),
    nextSteps(cli, config, lane),
  ];
  cli.stdout.write(printable(redactOwn(report.join('\n'), createRedactor(secrets))));
}
