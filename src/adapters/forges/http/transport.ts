import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { messageOf, ServiceError } from '../../../basics/errors.ts';
import type { Log } from '../../../ports/log.ts';
import { faultOf, type Answer } from './faults.ts';

const TIMEOUT_MS = 30_000;
/** A longer wait is left to the engine, which holds no slot while it waits. */
const LONGEST_WAIT_MS = 5000;

export interface HttpRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH';
  url: URL;
  /** Such as `Bearer …`. Fetch drops this header when a redirect leaves the origin. */
  authorization: string;
  headers?: Record<string, string>;
  body?: object;
  read?: (response: Response) => Promise<string>;
}

/** Sends single requests to one forge, and keeps quiet for as long as that forge asks. */
export class Transport {
  readonly vendor: string;
  readonly #log: Log;
  readonly #signal: AbortSignal;
  readonly #timeoutMs: number;
  #quietUntil = 0;

  constructor(vendor: string, { log, signal }: { log: Log; signal: AbortSignal }, timeoutMs = TIMEOUT_MS) {
    this.vendor = vendor;
    this.#log = log;
    this.#timeoutMs = timeoutMs;
    this.#signal = AbortSignal.any([signal]);
    setMaxListeners(0, this.#signal);
  }

  /** `operation` must look before it writes: a request that failed may still have been applied. */
  retrying<Result>(operation: () => Promise<Result>): Promise<Result> {
    return pRetry(operation, {
      retries: 2,
      minTimeout: 100,
      factor: 3,
      randomize: true,
      signal: this.#signal,
      shouldRetry: ({ error }) =>
        error instanceof ServiceError &&
        error.kind === 'transient' &&
        (error.retryAfterMs ?? 0) <= LONGEST_WAIT_MS,
    });
  }

  /** Resolves for 2xx and 304. */
  async send(request: HttpRequest): Promise<Answer> {
    await this.#waitOutThrottle();
    const { method, url, authorization } = request;
    const answer = await this.#exchange(request);
    this.#log.debug({ method, path: url.pathname, status: answer.status }, 'forge request');
    if (answer.status < 300 || answer.status === 304) return answer;

    const text = answer.text.replaceAll(authorization.replace(/^\w+ /, ''), '[redacted]');
    const fault = faultOf(`${this.vendor}'s answer to ${method} ${url.pathname}`, { ...answer, text });
    this.#quietUntil = Math.max(this.#quietUntil, Date.now() + (fault.retryAfterMs ?? 0));
    throw fault;
  }

  async #waitOutThrottle(): Promise<void> {
    const retryAfterMs = this.#quietUntil - Date.now();
    if (retryAfterMs > LONGEST_WAIT_MS) {
      const message = `${this.vendor} asked for no requests in the next ${Math.ceil(retryAfterMs / 1000)} s.`;
      throw new ServiceError('forge', 'transient', message, { retryAfterMs });
    }
    if (retryAfterMs > 0) await sleep(retryAfterMs, undefined, { signal: this.#signal });
  }

  async #exchange({ method, url, authorization, headers, body, read }: HttpRequest): Promise<Answer> {
    this.#signal.throwIfAborted();
    // AbortSignal.any for each request would leak on Node 20, where the long-lived signal keeps every one.
    const controller = new AbortController();
    const abort = (): void => controller.abort(new Error(`no answer in ${this.#timeoutMs / 1000} s`));
    const timer = setTimeout(abort, this.#timeoutMs);
    this.#signal.addEventListener('abort', abort);
    try {
      const response = await fetch(url, {
        method,
        signal: controller.signal,
        headers: {
          accept: 'application/json',
          'user-agent': 'lanekeeper',
          authorization,
          ...(body && { 'content-type': 'application/json' }),
          ...headers,
        },
        ...(body && { body: JSON.stringify(body) }),
      });
      const text = await (read?.(response) ?? response.text());
      return { status: response.status, headers: response.headers, text };
    } catch (error) {
      this.#signal.throwIfAborted();
      const reason = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      const message = `${this.vendor} at ${url.origin} could not be reached (${reason}).`;
      throw new ServiceError('forge', 'transient', message);
    } finally {
      clearTimeout(timer);
      this.#signal.removeEventListener('abort', abort);
    }
  }
}
