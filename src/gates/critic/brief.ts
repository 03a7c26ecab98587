import * as z from 'zod';
import { Rubric } from '../../agents/prompts/rubric.ts';
import { redactAll, type Redact } from '../../redaction/redact-all.ts';
import { redactDiff } from '../../redaction/redact-outside.ts';
import { Finding } from '../../run/finding.ts';
import { Criterion } from '../../run/plan.ts';

const NamedText = z.object({ name: z.string(), text: z.string() });

/** What every judge is shown. Nothing in it comes from the writer's transcript. */
export const Exhibit = z.object({
  ticket: z.object({ key: z.string(), summary: z.string(), description: z.string() }),
  background: z.array(NamedText),
  /** Markdown. */
  plan: z.string().nullable(),
  criteria: z.array(Criterion),
  corrections: z.array(Criterion),
  conventions: z.array(NamedText),
  commits: z.array(
    z.object({ id: z.string(), subject: z.string(), author: z.string(), byPerson: z.boolean() }),
  ),
  gates: z.array(z.object({ name: z.string(), passed: z.boolean(), output: z.string() })),
  /** Non-blocking things found earlier. */
  notes: z.array(Finding),
  /** A line for each file of the whole change, whichever part this is. */
  files: z.array(z.string()),
  diff: z.string(),
  part: z.number(),
  parts: z.number(),
});
export type Exhibit = z.infer<typeof Exhibit>;

const Call = z.object({
  role: z.string(),
  templates: z.object({ role: z.string(), material: z.string() }),
  exhibit: Exhibit,
  /** Why its last answer was unusable. */
  problem: z.string().nullable(),
});
export type Call = z.infer<typeof Call>;

/** All that one call to a judge needs, as plain data for the critic process. */
export const Brief = z.discriminatedUnion('kind', [
  Call.extend({
    kind: z.literal('critic'),
    rubric: Rubric,
    coverage: z.object({ covered: z.number(), total: z.number() }).nullable(),
    /** Ids of the open requests from the pull request. */
    requests: z.array(z.string()),
    /** Its scores are already removed. */
    previousReview: z.string().nullable(),
  }),
  Call.extend({
    kind: z.literal('reviewer'),
    name: z.string(),
    focus: z.string(),
    /** The files outside the diff that caused this reviewer to be chosen. */
    reached: z.array(z.string()),
  }),
  Call.extend({
    kind: z.literal('devCritic'),
    checklists: z.array(z.object({ name: z.string(), items: z.array(z.string()) })),
    rules: z.array(NamedText),
    /** What round 1 found, named by id. Empty in round 1. */
    failures: z.array(NamedText),
  }),
]);
export type Brief = z.infer<typeof Brief>;

/** The diff and the conventions come straight from the repository. The other outside text was redacted as it came in. */
export function redactBrief(brief: Brief, redact: Redact): Brief {
  const exhibit = {
    ...brief.exhibit,
    diff: redactDiff(brief.exhibit.diff, redact),
    conventions: brief.exhibit.conventions.map(({ name, text }) => ({ name, text: redact(text) })),
  };
  return Brief.parse(redactAll({ ...brief, exhibit }, redact));
}
