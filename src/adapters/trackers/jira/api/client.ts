import type { Client, SendRequestOptions } from 'jira.js/core';
import * as z from 'zod';
import { ServiceError } from '../../../../basics/errors.ts';
import { fetchFor } from '../../../http/fetch.ts';
import { Transport, type Answer, type HttpRequest, type ServiceRules } from '../../../http/transport.ts';
import { AnyJson, parseJson } from '../../../../basics/json.ts';
import { failureOf } from './faults.ts';

interface Endpoint {
  url: string;
  env: Record<string, string>;
  authorization: string;
  /** jira.js asks for version 3. Data Center has the same routes under version 2. */
  apiVersion: 2 | 3;
  timeoutMs?: number;
}

type Request = Omit<SendRequestOptions, 'schema'>;

function rulesFor({ url: site, env }: Endpoint): ServiceRules {
  return {
    service: 'tracker',
    vendor: 'Jira',
    fetch: fetchFor(env),
    longestWaitMs: 3000,
    retryForMs: 20_000,
    waitsAgain: true,
    now: () => performance.now(),
    throttledMessage: (seconds) => `Jira asked us to wait, for another ${seconds} s.`,
    unreachable(_url, reason, cause) {
      const message = `Cannot reach Jira at ${site}: ${reason || 'no connection'}.`;
      return new ServiceError('tracker', 'transient', message, { cause });
    },
    failureOf: ({ method, url, path = url.pathname }, answer) => failureOf(`${method} ${path}`, answer),
  };
}

/** Carries jira.js's requests. Its own client has no time-out, misses a silent sign-out, and resends POSTs. */
export class JiraClient extends Transport implements Client {
  readonly #endpoint: Endpoint;

  constructor(endpoint: Endpoint, signal: AbortSignal) {
    super(rulesFor(endpoint), signal, endpoint.timeoutMs);
    this.#endpoint = endpoint;
  }

  /** jira.js's schemas pass `{}` as an issue and refuse real answers, so callers check with `expecting`. */
  async sendRequest<T>(request: SendRequestOptions<T>): Promise<T> {
    const { text } = await this.#send(request, 'manual');
    const json = text === '' ? null : parseJson(AnyJson, text);
    if (json !== undefined) return z.custom<T>().parse(json);
    const message = `Jira's answer to ${request.url} is not JSON. The site may be down, or tracker.url may not be its address.`;
    throw new ServiceError('tracker', 'transient', message);
  }

  /** Fetch drops our credentials when a redirect leaves the site. */
  async download(request: Request): Promise<Buffer> {
    const { text, redirected, headers } = await this.#send(
      { ...request, headers: { accept: '*/*' } },
      'follow',
      async (response) => Buffer.from(await response.arrayBuffer()).toString('latin1'),
    );
    if (!redirected || !headers.get('content-type')?.includes('text/html'))
      return Buffer.from(text, 'latin1');
    const message =
      'Jira sent a sign-in page in place of an attachment. Let attachments past single sign-on.';
    throw new ServiceError('tracker', 'auth', message);
  }

  #send(request: Request, redirect: 'manual' | 'follow', read?: HttpRequest['read']): Promise<Answer> {
    const { url: site, authorization, apiVersion } = this.#endpoint;
    const { method = 'GET', body, headers, searchParams = {} } = request;
    const path = request.url.replace('/rest/api/3/', `/rest/api/${apiVersion}/`);
    const url = new URL(site + path + queryString(searchParams));
    return this.send({ method, url, path, authorization, headers, body, redirect, read });
  }
}

function queryString(parameters: Record<string, unknown>): string {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(
    given.map(([name, value]): [string, string] => [name, [value].flat().join(',')]),
  );
  return given.length > 0 ? `?${query.toString()}` : '';
}

export async function expecting<T>(schema: z.ZodType<T>, answer: Promise<unknown>): Promise<T> {
  const parsed = schema.safeParse(await answer);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const message = `Jira's answer has an unexpected shape at "${issue?.path.join('.')}": ${issue?.message}. Check tracker.url and tracker.deployment.`;
  throw new ServiceError('tracker', 'permanent', message);
}
