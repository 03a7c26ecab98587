import { stripVTControlCharacters } from 'node:util';
import type { ProcessResult } from '../process/run-process.ts';
import type { Conclusion, Exit, Reader } from './driver.ts';

const LAST_WORDS_CHARS = 600;

export const STOPPED: Conclusion = { kind: 'failed', reason: 'The agent was stopped.' };

/** Decides whether the call answered, reached a limit, failed for this ticket alone, or hit an outage. */
export function conclude(reader: Reader, result: Exit & Pick<ProcessResult, 'ended'>): Conclusion {
  const { ended } = result;
  if (ended === 'abort') return STOPPED;
  if (ended === 'unstarted') return { kind: 'unavailable', reason: result.stderr };

  // A program may answer SIGTERM with any exit code, so that code counts only when the program chose to exit.
  const exit = { ...result, exitCode: ended === null ? result.exitCode : null };
  const settled = reader.settled(exit);
  if (settled) return settled;
  const outage = reader.outage(exit);
  if (outage !== undefined) return { kind: 'unavailable', reason: outage };
  if (ended === 'time' || ended === 'silence' || ended === 'output') return { kind: 'capped', cap: ended };
  if (exit.stderr.startsWith('bwrap: ')) return { kind: 'unavailable', reason: lastWords(exit) };

  const how = exit.exitCode === null ? 'was killed' : `exited with code ${exit.exitCode}`;
  return { kind: 'failed', reason: `The agent ${how} and gave no answer. ${lastWords(exit)}`.trim() };
}

export function lastWords({ stdout, stderr }: Exit): string {
  const text = stderr.trim() || stdout.trim();
  if (text.length <= LAST_WORDS_CHARS) return stripVTControlCharacters(text);
  // Half a credential would get past redaction, so the cut falls between words.
  return `…${stripVTControlCharacters(text.slice(-LAST_WORDS_CHARS).replace(/^\S*/, ''))}`;
}
