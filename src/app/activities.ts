import { existsSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../basics/json.ts';
import { unlessThrown } from '../basics/unless-thrown.ts';
import { Activity } from '../ports/store.ts';

/** Shorter work is over before anyone could read of it. */
const NOTED_AFTER_MS = 100;

const Noted = z.object({ pid: z.number(), activities: z.array(Activity) });

const fileIn = (stateDir: string): string => join(stateDir, 'activities.json');

/** The commands and agents that are running. They are noted in the state folder for `status`, which is another process. */
export class Activities {
  readonly #file: string;
  readonly #running = new Set<Activity>();
  #writing = Promise.resolve();

  constructor(stateDir: string) {
    this.#file = fileIn(stateDir);
  }

  get all(): Activity[] {
    return [...this.#running];
  }

  async during<T>(activity: Activity, work: () => Promise<T>): Promise<T> {
    let isNoted = false;
    const timer = setTimeout(() => {
      isNoted = true;
      this.#note();
    }, NOTED_AFTER_MS);
    this.#running.add(activity);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
      this.#running.delete(activity);
      this.#note(isNoted);
      await this.#writing;
    }
  }

  /** A note that cannot be written must not cost the work its result. */
  #note(isNeeded = true): void {
    if (!isNeeded && !existsSync(this.#file)) return;
    const write = async (): Promise<void> => {
      if (this.#running.size === 0) return rm(this.#file, { force: true });
      await writeFile(`${this.#file}.new`, JSON.stringify({ pid: process.pid, activities: this.all }));
      await rename(`${this.#file}.new`, this.#file);
    };
    this.#writing = this.#writing.then(write).catch(() => undefined);
  }
}

/** None when the daemon that noted them has been killed. */
export async function notedActivities(stateDir: string): Promise<Activity[]> {
  const noted = parseJson(Noted, await readFile(fileIn(stateDir), 'utf8').catch(() => ''));
  return noted && unlessThrown(() => process.kill(noted.pid, 0)) ? noted.activities : [];
}
