import { closeSync, openSync, statSync, watch, type FSWatcher } from 'node:fs';
import { ServiceError } from '../basics/errors.ts';

/** For what the operating system does not announce: a parent that is moved, or a folder on a network. */
const CHECK_EVERY_MS = 1000;

export interface StateWatch {
  /** Aborts, with the cause, when the state is lost. */
  lost: AbortSignal;
  /** Checks now, and throws the cause. Call it before a write that would make the folder again. */
  require: () => void;
  close(): void;
}

/** Notices when the state folder, or one of the files that this process holds open in it, is no longer in its place. */
export function watchState(stateDir: string, heldFiles: string[]): StateWatch {
  // While the folder is open, a new one cannot be given its number.
  const folder = openSync(stateDir, 'r');
  const known = [stateDir, ...heldFiles].map((path) => ({ path, identity: identityOf(path) }));
  const loss = new AbortController();

  const check = (): void => {
    if (loss.signal.aborted) return;
    for (const { path, identity } of known) {
      const found = identityOf(path);
      if (found === identity || found === 'unreadable') continue;
      const subject = path === stateDir ? `The state folder ${path}` : `${path}, in the state folder,`;
      const message = `${subject} was ${found === 'gone' ? 'deleted or moved' : 'replaced'} while Lanekeeper was running. Start Lanekeeper again, and it resumes from the tickets.`;
      return loss.abort(new ServiceError('store', 'transient', message));
    }
  };
  const timer = setInterval(check, CHECK_EVERY_MS).unref();
  const watcher = onRename(stateDir, check);
  return {
    lost: loss.signal,
    require() {
      check();
      loss.signal.throwIfAborted();
    },
    close() {
      clearInterval(timer);
      watcher?.close();
      closeSync(folder);
    },
  };
}

/** A disk that cannot be read for a while is an outage, and not a loss. */
function identityOf(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch (error) {
    const code = error instanceof Error && 'code' in error ? error.code : null;
    return code === 'ENOENT' || code === 'ENOTDIR' || code === 'ESTALE' ? 'gone' : 'unreadable';
  }
}

/** Null when the machine has no watchers to spare, which leaves the timer. */
function onRename(folder: string, listener: () => void): FSWatcher | null {
  try {
    return watch(folder, { persistent: false }, (event) => {
      if (event === 'rename') listener();
    }).on('error', listener);
  } catch {
    return null;
  }
}
