import { randomUUID } from 'node:crypto';
import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { unlessThrown } from '../../basics/unless-thrown.ts';
import { withPinnedFolder } from '../process/pinned-folder.ts';
import type { Invocation } from './driver.ts';
import { readIfPresent, writePrivate } from './settings-files.ts';

const SHARE_EVERY_MS = 50;
const MOST_BYTES = 1024 * 1024;

const Login = z.record(z.string(), z.unknown());
type Login = z.infer<typeof Login>;

/**
 * Runs `work` with copies of the user's login files, so that the CLI sees nothing else of its usual folder. A refresh
 * token works only once, so a renewal goes to the user's file at once, and from there to every other running call.
 */
export async function withLogins<T>(
  [login, ...others]: Invocation['logins'],
  work: () => Promise<T>,
): Promise<T> {
  if (!login) return work();
  const text = readIfPresent(login.original);
  if (text === undefined) return withLogins(others, work);
  writePrivate(login.copy, text);
  return withPinnedFolder(dirname(login.copy), async (folder) => {
    let agreed = parseJson(Login, text);
    const share = (): void => {
      agreed &&= shared(agreed, login.original, join(folder, basename(login.copy)));
    };
    const timer = setInterval(() => unlessThrown(share), SHARE_EVERY_MS);
    try {
      return await withLogins(others, work);
    } finally {
      clearInterval(timer);
      share();
    }
  });
}

/** Brings each file's renewals since `agreed` to the other, and gives what they then hold. */
function shared(agreed: Login, original: string, copy: string): Login {
  const [users, own] = [readIfPresent(original), plainFileAt(copy)].map((text) =>
    parseJson(Login, text ?? ''),
  );
  // The user has signed out, or is in the middle of saving.
  if (!users) return agreed;
  const isRenewed = own !== undefined && !isDeepStrictEqual(own, agreed) && !isWorse(own, agreed);
  const best = !isRenewed
    ? users
    : isWorse(users, agreed)
      ? { ...users, ...changesIn(own, agreed) }
      : merged(agreed, users, own);
  if (!isDeepStrictEqual(best, users)) replace(realpathSync(original), best);
  else if (isWorse(users, agreed)) return agreed;
  if (isDeepStrictEqual(best, agreed)) return agreed;
  if (!isDeepStrictEqual(best, own)) unlessThrown(() => replace(copy, best));
  return best;
}

/** One file may hold the logins of several providers. Where both have renewed one, the user's stays unless it expires sooner. */
function merged(agreed: Login, users: Login, own: Login): Login {
  const theirs = changesIn(users, agreed);
  const ours = Object.entries(changesIn(own, agreed)).filter(
    ([key, value]) =>
      !(key in theirs) ||
      isWorse(users[key], value, key) ||
      (typeof value !== 'object' && isWorse(users, own)),
  );
  return { ...users, ...Object.fromEntries(ours) };
}

function changesIn(login: Login, since: Login): Login {
  return Object.fromEntries(
    Object.entries(login).filter(([key, value]) => !isDeepStrictEqual(value, since[key])),
  );
}

/** It has lost a token, or expires sooner. A CLI whose renewal is refused blanks its file. */
function isWorse(after: unknown, before: unknown, key = ''): boolean {
  if (typeof before === 'string') return before !== '' && /token|refresh|access|key/i.test(key) && !after;
  if (typeof before === 'number')
    return /^expir(es|y)(_?at|_date)?$/i.test(key) && !(Number(after) >= before);
  const [now = {}, then = {}] = [after, before].map((value) => Login.safeParse(value).data);
  return Object.entries(then).some(([name, value]) => isWorse(now[name], value, name));
}

/** A link or a pipe in the copy's place would have us read what the agent may not, or wait for ever. */
function plainFileAt(path: string): string | undefined {
  const file = unlessThrown(() =>
    openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK),
  );
  if (file === undefined) return undefined;
  try {
    const stats = fstatSync(file);
    return stats.isFile() && stats.size <= MOST_BYTES ? readFileSync(file, 'utf8') : undefined;
  } finally {
    closeSync(file);
  }
}

function replace(file: string, login: Login): void {
  const draft = `${file}.${randomUUID()}`;
  writeFileSync(draft, JSON.stringify(login), { mode: 0o600, flag: 'wx' });
  renameSync(draft, file);
}
