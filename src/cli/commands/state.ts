import { setPaused } from '../../app/commands/pause.ts';
import type { CommandTerminal } from '../terminal.ts';

export async function pause(cli: CommandTerminal): Promise<void> {
  await setPaused(cli, true);
  cli.stderr.write(
    'Paused. Tickets in progress continue until they next have to wait. No others are started.\n',
  );
}

export async function resume(cli: CommandTerminal): Promise<void> {
  await setPaused(cli, false);
  cli.stderr.write('Resumed.\n');
}

export async function backup(cli: CommandTerminal, dir: string): Promise<void> {
  const { backUpState } = await import('../../app/commands/backup.ts');
  const to = await backUpState(cli, dir);
  cli.stderr.write(`The state is backed up in ${to}. To restore it, copy that folder to stateDir.\n`);
}

export async function moveState(cli: CommandTerminal): Promise<void> {
  const { moveToPostgres } = await import('../../app/commands/move-state.ts');
  const runs = await moveToPostgres(cli);
  cli.stderr.write(`Runs now in PostgreSQL: ${runs}. Start the workers with "lanekeeper run".\n`);
}
