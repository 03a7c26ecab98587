import * as z from 'zod';
import { messageOf, UsageError } from '../../basics/errors.ts';
import { proxySettingsIn, type ProxySettings } from './proxy-settings.ts';

export type Fetch = (url: URL | string, init: RequestInit) => Promise<Response>;

const Untrusted = z.object({
  code: z.string().regex(/SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)|CERT_UNTRUSTED/),
});

/** Goes through the proxy that `env` names, which Node 20's own does not. The library loads only if there is one. */
export function fetchFor(env: Record<string, string> = {}): Fetch {
  const settings = proxySettingsIn(env);
  if (settings.httpProxy === '' && settings.httpsProxy === '') return (url, init) => fetch(url, init);
  if (
    ![settings.httpProxy, settings.httpsProxy].every(
      (url) => url === '' || (/^https?:/.test(url) && URL.canParse(url)),
    )
  )
    throw new UsageError(
      'HTTPS_PROXY and HTTP_PROXY must each be an address such as http://proxy.example.com:3128.',
    );
  let loading: Promise<object> | undefined;
  return async (url, init) => fetch(url, { ...init, ...(await (loading ??= dispatching(settings))) });
}

async function dispatching(settings: ProxySettings): Promise<object> {
  const { EnvHttpProxyAgent } = (await import('undici')).default;
  // Many proxies open a tunnel only to port 443.
  return { dispatcher: new EnvHttpProxyAgent({ ...settings, proxyTunnel: false }) };
}

/** Fetch's own message is always "fetch failed". */
export function causeOf(error: unknown): string {
  if (error instanceof Error && error.cause) return causeOf(error.cause);
  return messageOf(error) + certificateAdvice(error);
}

export function certificateAdvice(error: unknown): string {
  if (error instanceof Error && error.cause) return certificateAdvice(error.cause);
  return Untrusted.safeParse(error).success
    ? ". Set NODE_EXTRA_CA_CERTS to your company's CA file, in the environment and not in .env"
    : '';
}
