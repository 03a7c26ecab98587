import { commandLine } from '../../app/command-line.ts';
import type { CommandRuntime } from '../../app/runtime.ts';
import type { Config } from '../../config/schema.ts';

export function nextSteps(cli: CommandRuntime, { tracker }: Config, lane: string): string {
  const line = (args: string): string => `     ${commandLine(cli, cli.configFile, args)}\n`;
  const handOver =
    tracker.kind === 'local'
      ? `Write ticket.md with "labels: [${lane}]" as front matter, a heading and a description, and file it:\n${line('submit ticket.md')}`
      : `In Jira, give a ticket the label ${lane}, and ${
          tracker.mode === 'labels'
            ? `the label ${tracker.stageLabels.readyForPlanning}`
            : `move it to ${tracker.statuses.readyForPlanning}`
        }.\n`;
  return `Next\n  1. Check the set-up:\n${line('doctor')}  2. ${handOver}  3. Start work:\n${line('run')}`;
}
