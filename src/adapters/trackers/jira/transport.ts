import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, SendRequestOptions } from 'jira.js/core';
import pRetry from 'p-retry';
import * as z from 'zod';
import { messageOf, ServiceError } from '../../../basics/errors.ts';
import { parseJson, refusalOf } from './faults.ts';

/** A longer wait is left to the engine, which has other things to do meanwhile. */
const SHORT_WAIT_MS = 3000;

export interface Endpoint {
  url: string;
  authorization: string;
  /** jira.js asks for version 3. Data Center has the same routes under version 2. */
  apiVersion: 2 | 3;
  timeoutMs?: number;
}

type Request = Omit<SendRequestOptions, 'schema'>;

/** Carries jira.js's requests. Its own client has no time-out, misses a silent sign-out, and resends POSTs. */
export class Transport implements Client {
  readonly #endpoint: Endpoint;
  readonly #signal: AbortSignal;
  #quietUntil = 0;

  constructor(endpoint: Endpoint, signal: AbortSignal) {
    this.#endpoint = endpoint;
    // Every request in flight listens, so they get a signal of their own with no cap on listeners.
    this.#signal = AbortSignal.any([signal]);
    setMaxListeners(0, this.#signal);
  }

  /** `operation` must be safe to repeat as a whole: a request that failed may still have been applied. */
  retrying<T>(operation: () => Promise<T>): Promise<T> {
    return pRetry(operation, {
      retries: 2,
      minTimeout: 100,
      factor: 3,
      randomize: true,
      maxRetryTime: 20_000,
      signal: this.#signal,
      shouldRetry: ({ error }) =>
        error instanceof ServiceError &&
        error.kind === 'transient' &&
        (error.retryAfterMs ?? 0) <= SHORT_WAIT_MS,
    });
  }

  /** jira.js's schemas pass `{}` as an issue and refuse real answers, so callers check with `expecting`. */
  async sendRequest<T>(request: SendRequestOptions<T>): Promise<T> {
    const { text } = await this.#exchange(request, 'manual');
    const json = text === '' ? null : parseJson(text);
    if (json !== undefined) return z.custom<T>().parse(json);
    const message = `Jira's answer to ${request.url} is not JSON. The site may be down, or tracker.url may not be its address.`;
    throw new ServiceError('tracker', 'transient', message);
  }

  /** Fetch drops our credentials when a redirect leaves the site. */
  async download(request: Request): Promise<string> {
    const { text, response } = await this.#exchange({ ...request, headers: { Accept: '*/*' } }, 'follow');
    if (!response.redirected || !response.headers.get('content-type')?.includes('text/html')) return text;
    const message =
      'Jira sent a sign-in page in place of an attachment. Let attachments past single sign-on.';
    throw new ServiceError('tracker', 'auth', message);
  }

  async #exchange(
    request: Request,
    redirect: 'manual' | 'follow',
  ): Promise<{ text: string; response: Response }> {
    await this.#honourRetryAfter();
    const { url: site, authorization, apiVersion, timeoutMs = 30_000 } = this.#endpoint;
    const { method = 'GET', body, searchParams = {} } = request;
    const path = request.url.replace('/rest/api/3/', `/rest/api/${apiVersion}/`);
    const isJson = body !== undefined && !(body instanceof FormData);
    const deadline = new AbortController();
    const abort = (): void => deadline.abort(new Error(`no answer in ${timeoutMs / 1000} s`));
    const timer = setTimeout(abort, timeoutMs);
    this.#signal.addEventListener('abort', abort);
    let response: Response;
    let text: string;
    try {
      response = await fetch(site + path + queryString(searchParams), {
        method,
        redirect,
        signal: deadline.signal,
        headers: {
          Accept: 'application/json',
          Authorization: authorization,
          ...(isJson && { 'Content-Type': 'application/json' }),
          ...request.headers,
        },
        ...(body !== undefined && { body: body instanceof FormData ? body : JSON.stringify(body) }),
      });
      text = await response.text();
    } catch (cause) {
      this.#signal.throwIfAborted();
      const reason = messageOf(cause instanceof Error ? (cause.cause ?? cause) : cause) || 'no connection';
      throw new ServiceError('tracker', 'transient', `Cannot reach Jira at ${site}: ${reason}.`, { cause });
    } finally {
      clearTimeout(timer);
      this.#signal.removeEventListener('abort', abort);
    }
    const refusal = refusalOf(`${method} ${path}`, response, text);
    if (!refusal) return { text, response };
    this.#quietUntil = Math.max(this.#quietUntil, performance.now() + (refusal.retryAfterMs ?? 0));
    throw refusal;
  }

  async #honourRetryAfter(): Promise<void> {
    this.#signal.throwIfAborted();
    const retryAfterMs = Math.ceil(this.#quietUntil - performance.now());
    if (retryAfterMs <= 0) return;
    if (retryAfterMs > SHORT_WAIT_MS) {
      const message = `Jira asked us to wait, for another ${Math.ceil(retryAfterMs / 1000)} s.`;
      throw new ServiceError('tracker', 'transient', message, { retryAfterMs });
    }
    await sleep(retryAfterMs, undefined, { signal: this.#signal });
    await this.#honourRetryAfter();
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
