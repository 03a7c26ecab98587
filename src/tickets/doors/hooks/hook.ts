import { createHmac, timingSafeEqual } from 'node:crypto';
import type * as z from 'zod';
import { UsageError } from '../../../basics/errors.ts';
import type { Submission } from '../intake.ts';

const TOLERANCE_MINUTES = 5;

export interface Delivery {
  header(name: string): string;
  /** As it was sent: a signature covers these bytes. */
  body: Buffer;
  receivedAt: number;
}

/** What a genuine delivery asks for. */
export type Meaning =
  | { kind: 'ticket'; submission: Submission; deliveryId: string }
  | { kind: 'look' }
  | { kind: 'challenge'; challenge: string }
  | { kind: 'ignored'; reason: string };

/** The delivery cannot be shown to come from the holder of the secret, just now. */
export class NotGenuine extends Error {
  override readonly name = 'NotGenuine';
}

export function hmac(secret: string | Buffer, prefix: string, body: Buffer): Buffer {
  return createHmac('sha256', secret).update(prefix).update(body).digest();
}

export function requireSignature(header: string, offered: string[], expected: string): void {
  const wanted = Buffer.from(expected);
  const matches = (given: Buffer): boolean =>
    given.length === wanted.length && timingSafeEqual(given, wanted);
  if (!offered.some((signature) => matches(Buffer.from(signature))))
    throw new NotGenuine(`${header} is missing or wrong. Check that both sides have the same secret.`);
}

/** WebSub's scheme, which Jira and GitHub share. */
export function requireHubSignature(delivery: Delivery, header: string, secret: string): void {
  const expected = `sha256=${hmac(secret, '', delivery.body).toString('hex')}`;
  requireSignature(header, [delivery.header(header)], expected);
}

export function requireRecent(delivery: Delivery, header: string): void {
  const ageMs = delivery.receivedAt - Number(delivery.header(header)) * 1000;
  if (Math.abs(ageMs) <= TOLERANCE_MINUTES * 60_000) return;
  throw new NotGenuine(
    `${header} must be within ${TOLERANCE_MINUTES} minutes of now, in seconds since 1970. Check both clocks.`,
  );
}

export function isForm(delivery: Delivery): boolean {
  return /^application\/x-www-form-urlencoded\b/i.test(delivery.header('content-type'));
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new UsageError('The body is not JSON. Check the body and its Content-Type.', { cause });
  }
}

export function shaped<T>(schema: z.ZodType<T>, payload: unknown): T {
  const result = schema.safeParse(payload);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
  throw new UsageError(`The body cannot be used. ${problems.join('; ')}`);
}
