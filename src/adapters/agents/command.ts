import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { UNKNOWN_USAGE, type Usage } from '../../ports/agent.ts';
import { lastWords } from './conclude.ts';
import type { Driver } from './driver.ts';

/** EX_TEMPFAIL in sysexits.h. */
const UNAVAILABLE = 75;
/** How many opening braces from the end may be tried as the start of the final JSON. */
const STARTS_TRIED = 50;

const Spent = z.number().nonnegative().nullable().catch(null);
const Report = z.object({ usage: z.object({ inputTokens: Spent, outputTokens: Spent, usd: Spent }) });

/** Any program: the prompt on stdin, the answer on stdout. */
export const driver: Driver = {
  invoke: () => ({ args: [], env: {}, logins: [], hosts: [] }),
  read: () => ({
    settled: ({ exitCode, stdout }) => (exitCode === 0 ? { kind: 'answered', text: stdout } : undefined),
    outage: (exit) => (exit.exitCode === UNAVAILABLE ? `exit code 75. ${lastWords(exit)}`.trim() : undefined),
    usage: ({ stdout }) => reportedUsage(stdout),
  }),
};

/** The final JSON starts a line, and may have other output before it and a code fence around it. */
function reportedUsage(stdout: string): Usage {
  const text = stdout.slice(0, stdout.lastIndexOf('}') + 1);
  for (const { index } of [...text.matchAll(/^\uFEFF?\{/gm)].slice(-STARTS_TRIED)) {
    const report = parseJson(Report, text.slice(index).trim());
    if (report) return report.usage;
  }
  return UNKNOWN_USAGE;
}
