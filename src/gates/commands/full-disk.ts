import type { Journal } from '../../ports/journal.ts';
import type { FullDisk } from '../../ports/shell.ts';

/**
 * How often a failed command is retried on one commit before we stop blaming the disk. The operator wrote `setup`, so
 * its disk errors are believed for about a day. The others run the writer's code, which can print anything, and can
 * fill a disk by itself.
 */
const WAITS: Record<'setup' | 'other', Record<FullDisk, number>> = {
  setup: { measured: Infinity, likely: Infinity, claimed: 150 },
  other: { measured: Infinity, likely: 10, claimed: 0 },
};

/** Whether a failed command is put down to the disk. Earlier waits are read from the run's `command` events. */
export async function waitsForRoom(
  journal: Journal,
  { name, commit }: { name: string; commit: string },
  fullDisk: FullDisk,
): Promise<boolean> {
  const allowed = WAITS[name === 'setup' ? 'setup' : 'other'][fullDisk];
  if (allowed === 0 || allowed === Infinity) return allowed > 0;
  const waits = (await journal.events()).filter(
    ({ data }) => data.command === name && data.commit === commit && data.fullDisk === fullDisk,
  );
  return waits.length < allowed;
}
