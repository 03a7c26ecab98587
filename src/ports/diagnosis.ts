import { messageOf } from '../basics/errors.ts';

/** One line of `doctor`. What cannot be checked is a warning. */
export type Diagnosis =
  | { level: 'pass'; subject: string; detail: string }
  | { level: 'warning' | 'failure'; subject: string; detail: string; fix: string };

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
