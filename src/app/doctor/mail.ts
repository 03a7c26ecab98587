import { transportFor } from '../../adapters/mail.ts';
import { checking, pass, type Diagnosis } from '../../ports/diagnosis.ts';

/** Connects and signs in, and sends nothing. */
export function checkMail(url: string): Promise<Diagnosis[]> {
  return checking('Mail', 'Check mail.url, and that this machine can reach the server.', async (subject) => {
    await transportFor(url).verify();
    return pass(subject, `${new URL(url).host} accepts the connection. Nothing was sent.`);
  });
}
