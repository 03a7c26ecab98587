import type { MiddlewareHandler } from 'hono';
import { every } from 'hono/combine';
import { secureHeaders } from 'hono/secure-headers';
import { auth as basicLogin } from 'hono/utils/basic-auth';
import { timingSafeEqual } from 'hono/utils/buffer';
import { isLoopback } from '../basics/hosts.ts';
import { limitForm } from './doors/limit.ts';

type Token = () => string | undefined;

export function strictHeaders(): MiddlewareHandler {
  const [none, self] = [["'none'"], ["'self'"]];
  return secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: none,
      scriptSrc: self,
      styleSrc: self,
      imgSrc: self,
      connectSrc: self,
      formAction: self,
      baseUri: none,
      frameAncestors: none,
    },
    // With `no-referrer`, a browser would also withhold the Origin of our own forms.
    referrerPolicy: 'same-origin',
    strictTransportSecurity: false,
    xFrameOptions: 'DENY',
  });
}

/** Any web site can point its own name at 127.0.0.1. It cannot know the token, so with one, any name will do. */
export function checkHost(token: Token): MiddlewareHandler {
  return async (c, next) => {
    const name = (c.req.header('host') ?? '').replace(/:\d+$/, '');
    if (token() !== undefined || isLoopback(name)) return next();
    return c.text('Use localhost or 127.0.0.1. To be reached by any other name, set http.token.\n', 403);
  };
}

/** All that stands before the page, its forms and the metrics. */
export function admitOperators(token: Token): MiddlewareHandler {
  return every(checkToken(token), refuseCrossSite, limitForm);
}

function bearerIn(request: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
}

function checkToken(token: Token): MiddlewareHandler {
  return async (c, next) => {
    const wanted = token();
    const given = bearerIn(c.req.raw) ?? basicLogin(c.req.raw)?.password ?? '';
    if (wanted === undefined || (await timingSafeEqual(wanted, given))) return next();
    c.header('WWW-Authenticate', 'Basic realm="Lanekeeper", charset="UTF-8"');
    return c.text('Give http.token as a Bearer token, or as the password with any user name.\n', 401);
  };
}

/** A page on another site can send a form, but it can neither set these headers nor add a Bearer token. */
const refuseCrossSite: MiddlewareHandler = async (c, next) => {
  const { origin = '', host, 'sec-fetch-site': site } = c.req.header();
  const isOurs = site === undefined ? URL.parse(origin)?.host === host : site === 'same-origin';
  if (isOurs || ['GET', 'HEAD'].includes(c.req.method) || bearerIn(c.req.raw) !== undefined) return next();
  return c.text('Forms are taken only from this page. A script must send a Bearer token.\n', 403);
};
