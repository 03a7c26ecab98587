import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { ServiceError, type Service } from '../../basics/errors.ts';
import { HttpFault, type Failure } from './faults.ts';
import { causeOf, type Fetch } from './fetch.ts';

export interface HttpRequest {
  method: string;
  url: URL;
  /** What messages call the address, where that is not the URL's whole path. */
  path?: string;
  /** Such as `Bearer …`. Fetch drops this header when a redirect leaves the origin. */
  authorization: string;
  /** One that replaces a default must be named in lower case. */
  headers?: Record<string, string> | undefined;
  /** A form is sent as it is, and anything else as JSON. */
  body?: unknown;
  redirect?: 'manual' | 'follow';
  read?: (response: Response) => Promise<string>;
}

export type Answer = Pick<Response, 'status' | 'headers' | 'redirected'> & { text: string };

/** All that differs between one service and another. */
export interface ServiceRules {
  /** Also the name of its section in the config. */
  service: Service;
  vendor: string;
  fetch: Fetch;
  headers?: Record<string, string>;
  /** A longer wait is left to the engine, which holds no slot while it waits. */
  longestWaitMs: number;
  /** No retry starts later than this after the first try. */
  retryForMs: number;
  /** Whether a request that has waited waits again, if the service asked for more meanwhile. */
  waitsAgain: boolean;
  /** The clock on which a wait is measured. */
  now(): number;
  throttledMessage(seconds: number): string;
  unreachable(url: URL, reason: string, cause: unknown): ServiceError;
  /** Null for a success. */
  failureOf(request: HttpRequest, answer: Answer): Failure | null;
}

/** Sends single requests to one service, and keeps quiet for as long as that service asks. */
export class Transport {
  readonly rules: ServiceRules;
  readonly #signal: AbortSignal;
  readonly #timeoutMs: number;
  #quietUntil = 0;

  constructor(rules: ServiceRules, signal: AbortSignal, timeoutMs = 30_000) {
    this.rules = rules;
    this.#timeoutMs = timeoutMs;
    // Every request in flight listens, so they get a signal of their own with no cap on listeners.
    this.#signal = AbortSignal.any([signal]);
    setMaxListeners(0, this.#signal);
  }

  /** `operation` must check before it writes: a request that failed may still have been applied. */
  retrying<Result>(operation: () => Promise<Result>): Promise<Result> {
    return pRetry(operation, {
      retries: 2,
      minTimeout: 100,
      factor: 3,
      randomize: true,
      maxRetryTime: this.rules.retryForMs,
      signal: this.#signal,
      shouldRetry: ({ error }) =>
        error instanceof ServiceError &&
        error.kind === 'transient' &&
        (error.retryAfterMs ?? 0) <= this.rules.longestWaitMs,
    });
  }

  async send(request: HttpRequest): Promise<Answer> {
    await this.#waitOutThrottle();
    const answer = await this.#exchange(request);
    const failure = this.rules.failureOf(request, answer);
    if (failure === null) return answer;
    this.#quietUntil = Math.max(this.#quietUntil, this.rules.now() + (failure.retryAfterMs ?? 0));
    throw new HttpFault(this.rules.service, answer.status, failure);
  }

  async #waitOutThrottle(): Promise<void> {
    this.#signal.throwIfAborted();
    const retryAfterMs = Math.ceil(this.#quietUntil - this.rules.now());
    if (retryAfterMs <= 0) return;
    if (retryAfterMs > this.rules.longestWaitMs) {
      const message = this.rules.throttledMessage(Math.ceil(retryAfterMs / 1000));
      throw new ServiceError(this.rules.service, 'transient', message, { retryAfterMs });
    }
    await sleep(retryAfterMs, undefined, { signal: this.#signal });
    if (this.rules.waitsAgain) await this.#waitOutThrottle();
  }

  async #exchange({
    method,
    url,
    authorization,
    headers,
    body,
    redirect,
    read,
  }: HttpRequest): Promise<Answer> {
    this.#signal.throwIfAborted();
    const isJson = body !== undefined && !(body instanceof FormData);
    // AbortSignal.any for each request would leak on Node 20, where the long-lived signal keeps every one.
    const controller = new AbortController();
    const abort = (): void => controller.abort(new Error(`no answer in ${this.#timeoutMs / 1000} s`));
    const timer = setTimeout(abort, this.#timeoutMs);
    this.#signal.addEventListener('abort', abort);
    try {
      const response = await this.rules.fetch(url, {
        method,
        redirect,
        signal: controller.signal,
        headers: {
          accept: 'application/json',
          ...this.rules.headers,
          authorization,
          ...(isJson && { 'content-type': 'application/json' }),
          ...headers,
        },
        body: body instanceof FormData ? body : JSON.stringify(body),
      });
      const text = await (read?.(response) ?? response.text());
      return { status: response.status, headers: response.headers, redirected: response.redirected, text };
    } catch (error) {
      this.#signal.throwIfAborted();
      throw this.rules.unreachable(url, causeOf(error), error);
    } finally {
      clearTimeout(timer);
      this.#signal.removeEventListener('abort', abort);
    }
  }
}
