import { existsSync, lstatSync, type Stats } from 'node:fs';
import { chmod, mkdir, readdir, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isOutage, ServiceError, UsageError } from '../../basics/errors.ts';
import { readText } from '../../config/read-text.ts';
import type { Log } from '../../ports/log.ts';
import { fileTicket, type Intake } from './intake.ts';

/** Not hidden files, an editor's lock and swap files, or a download that is still `.part`. */
const TICKET_FILE = /^[^.~].*\.(?:md|markdown|txt)$/i;
/** A program may create its file long before it has anything to write. */
const EMPTY_FOR_MS = 60_000;

export async function ticketFilesIn(dir: string): Promise<string[]> {
  const names = existsSync(dir) ? await readdir(dir) : [];
  return names
    .filter((name) => TICKET_FILE.test(name))
    .toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => join(dir, name));
}

/** Files each finished ticket file, and says how many. In an outage it throws, and the files stay for the next scan. */
export async function takeFolder(
  intake: Intake,
  { dir, settleMs, log }: { dir: string; settleMs: number; log: Log },
): Promise<number> {
  const { clock, signal } = intake;
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const found = (await ticketFilesIn(dir)).flatMap((file) => {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    const isBlank = stats?.size === 0 && clock.now() - stats.ctimeMs < EMPTY_FOR_MS;
    return stats && !isBlank ? [{ file, stats }] : [];
  });
  const youngestMs = found.reduce((age, { stats }) => Math.min(age, clock.now() - stats.ctimeMs), settleMs);
  if (youngestMs < settleMs) await clock.sleep(settleMs - Math.max(youngestMs, 0), signal);

  let taken = 0;
  for (const { file, stats } of found) {
    if (signal.aborted || hasChanged(file, stats)) continue;
    try {
      if (!stats.isFile()) throw new UsageError(`${file} is a link or a folder. Put the file itself here.`);
      const text = await readText(file);
      if (hasChanged(file, stats)) continue;
      const filed = await fileTicket(intake, { text, name: basename(file) });
      log.info({ ticket: filed.key, duplicate: filed.duplicate, door: 'folder' }, 'ticket filed');
      taken += 1;
      if (!hasChanged(file, stats)) await moveInto('filed', file, `${filed.key}-${basename(file)}`);
    } catch (error) {
      if (!isRefused(error)) throw error;
      if (!hasChanged(file, stats)) await setAside(file, intake.redact(error.message), log);
    }
  }
  return taken;
}

/** Trying the same ticket again would not help. */
export function isRefused(error: unknown): error is Error {
  return error instanceof UsageError || (error instanceof ServiceError && !isOutage(error));
}

export async function setAside(file: string, reason: string, log: Log): Promise<void> {
  const kept = await moveInto('rejected', file, basename(file), reason);
  log.warn({ file: kept, reason }, 'ticket file set aside');
}

function hasChanged(file: string, before: Stats): boolean {
  const now = lstatSync(file, { throwIfNoEntry: false });
  return now?.ctimeMs !== before.ctimeMs || now.size !== before.size;
}

/** Never replaces an earlier file of the same name. */
async function moveInto(folder: string, file: string, name: string, reason?: string): Promise<string> {
  const dir = join(dirname(file), folder);
  await mkdir(dir, { recursive: true });
  // At most 200 bytes, which leaves room for the rest within any file system's limit.
  const short = Buffer.byteLength(name) > 200 ? Array.from(name).slice(-50).join('') : name;
  let target = join(dir, short);
  for (let copy = 2; lstatSync(target, { throwIfNoEntry: false }); copy += 1)
    target = join(dir, `${copy}-${short}`);
  if (reason !== undefined) await writeFile(`${target}.reason.txt`, `${reason}\n`, { mode: 0o600 });
  await rename(file, target);
  // The original is not redacted. Another user's file is theirs to protect.
  const stats = lstatSync(target);
  if (stats.isFile() && stats.uid === process.getuid?.()) await chmod(target, 0o600);
  return target;
}
