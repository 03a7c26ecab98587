import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Hono, type Context } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { timingSafeEqual } from 'hono/utils/buffer';
import { digest } from '../basics/digest.ts';
import { refusal } from './page/parts.ts';

/** The longest that browsers keep one. */
const COOKIE_SECONDS = 400 * 24 * 3600;

export const HOW_TO_SIGN_IN =
  'To approve, comment or edit, open the sign-in link that `lanekeeper run` printed when it started.';

/** With no `http.token`, anything on this machine can read the page, agents too. Steering needs a secret from the state folder. */
export interface SignIn {
  path: string;
  routes: Hono;
  isSignedIn(c: Context): Promise<boolean>;
}

/** The secret is kept, so that a browser stays signed in over a restart. */
export async function signInFor(stateDir: string): Promise<SignIn> {
  const file = join(stateDir, 'sign-in');
  const kept = await readFile(file, 'utf8').catch(() => '');
  const secret = /^[\da-f]{32}$/.test(kept) ? kept : randomBytes(16).toString('hex');
  if (secret !== kept) await writeFile(file, secret, { mode: 0o600 });
  // Cookies do not tell one port from another, and a machine may have two daemons.
  const cookie = `lanekeeper-${digest(stateDir).slice(0, 8)}`;
  return {
    path: `/sign-in/${secret}`,
    routes: new Hono().get('/sign-in/:secret', async (c) => {
      if (!(await timingSafeEqual(secret, c.req.param('secret'))))
        return c.html(refusal('Not signed in', HOW_TO_SIGN_IN), 403);
      setCookie(c, cookie, secret, { httpOnly: true, sameSite: 'Strict', maxAge: COOKIE_SECONDS });
      return c.redirect('/', 303);
    }),
    isSignedIn: (c) => timingSafeEqual(secret, getCookie(c, cookie) ?? ''),
  };
}
