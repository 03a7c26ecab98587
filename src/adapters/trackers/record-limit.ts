import { ServiceError } from '../../basics/errors.ts';

const RECORD_LIMIT = 32_000;

export function requireRecordFits(key: string, record: unknown): void {
  const { length } = JSON.stringify(record);
  if (length <= RECORD_LIMIT) return;
  throw new ServiceError(
    'tracker',
    'permanent',
    `The record of ${key} has ${length} characters, and a ticket holds at most ${RECORD_LIMIT}.`,
  );
}
