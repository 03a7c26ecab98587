import { messageOf } from '../../basics/errors.ts';
import type { Diagnosis } from '../../ports/diagnosis.ts';

export function pass(subject: string, detail: string): Diagnosis {
  return { level: 'pass', subject, detail };
}

export function warning(subject: string, detail: string, fix: string): Diagnosis {
  return { level: 'warning', subject, detail, fix };
}

export function failure(subject: string, detail: string, fix: string): Diagnosis {
  return { level: 'failure', subject, detail, fix };
}

/** A check that throws is one failed line, and hides no other. */
export async function checking(
  subject: string,
  fix: string,
  check: (subject: string) => Promise<Diagnosis | Diagnosis[]>,
): Promise<Diagnosis[]> {
  try {
    return [await check(subject)].flat();
  } catch (error) {
    return [failure(subject, messageOf(error), fix)];
  }
}
