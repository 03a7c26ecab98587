import * as z from 'zod';
import { digest } from '../basics/digest.ts';
import { distinctBy } from '../basics/lists.ts';

export const Severity = z.enum(['blocking', 'important', 'suggestion']);
export type Severity = z.infer<typeof Severity>;

export const Finding = z.object({
  /** The gate or guard that found it, such as `critic`, `test` or `secrets`. */
  source: z.string(),
  severity: Severity,
  dimension: z.string().optional(),
  file: z.string().optional(),
  line: z.number().optional(),
  /** For one that is about several lines of the file, such as those that no test runs. */
  lines: z.array(z.number()).optional(),
  text: z.string(),
  /** Guards say what to do. Reviewers propose no fix. */
  remedy: z.string().optional(),
  /** The command output behind it. */
  output: z.string().optional(),
});
export type Finding = z.infer<typeof Finding>;

export function isBlocking(finding: Finding): boolean {
  return finding.severity === 'blocking';
}

export function gravestFirst(findings: Finding[]): Finding[] {
  return Severity.options.flatMap((level) => findings.filter(({ severity }) => severity === level));
}

/** Leaves out the line, which a clean merge can move. */
export function findingId({ source, file, text }: Finding): string {
  return digest([source, file, text]).slice(0, 12);
}

/** Only `secrets.allow` in the config waives a secret. */
export function isWaivable({ source }: Finding): boolean {
  return source !== 'secrets';
}

export function placeOf({ file, line }: Pick<Finding, 'file' | 'line'>): string | null {
  if (file === undefined) return null;
  return line === undefined ? file : `${file}:${line}`;
}

/** What a rule objects to, before it is given a source and a severity. */
export interface Objection {
  file: string;
  line?: number;
  text: string;
  remedy: string;
}

/** A path can appear once for each commit that touched it, so the same objection is made only once. */
export function blockingFindings(source: string, objections: Objection[]): Finding[] {
  const distinct = distinctBy(objections, ({ file, line, text }) => `${file}\0${line}\0${text}`);
  return distinct.map((objection) => ({ source, severity: 'blocking', ...objection }));
}
