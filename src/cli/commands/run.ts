import { startDaemon } from '../../app/start-daemon.ts';
import type { CommandTerminal } from '../terminal.ts';

export async function run(
  cli: CommandTerminal,
  { once = false, dryRun, lanes }: { once?: boolean; dryRun?: true; lanes?: string[] },
): Promise<void> {
  if (dryRun) return (await import('./dry-run.ts')).dryRun(cli);
  await startDaemon(cli, {
    once,
    lanes,
    serve: async (instance, daemon) => (await import('../../web/serve.ts')).serve(instance, daemon),
  });
}
