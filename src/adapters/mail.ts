import nodemailer, { type Transporter } from 'nodemailer';
import * as z from 'zod';
import { messageOf, ServiceError } from '../basics/errors.ts';

const TIMEOUT_MS = 8000;

/** SMTP's 5xx replies are final. */
const Refusal = z.object({ responseCode: z.number().min(500) });

export function transportFor(url: string): Transporter {
  const address = new URL(url);
  for (const name of ['connectionTimeout', 'greetingTimeout', 'socketTimeout']) {
    if (!address.searchParams.has(name)) address.searchParams.set(name, String(TIMEOUT_MS));
  }
  return nodemailer.createTransport(address.href);
}

export async function sendMail(
  { url, from, to }: { url: string; from: string; to: string[] },
  { subject, body }: { subject: string; body: string },
): Promise<void> {
  try {
    await transportFor(url).sendMail({ from, to, subject, text: body });
  } catch (cause) {
    const kind = Refusal.safeParse(cause).success ? 'permanent' : 'transient';
    throw new ServiceError('mail', kind, `Mail through ${new URL(url).host} failed: ${messageOf(cause)}`);
  }
}
