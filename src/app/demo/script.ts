import * as z from 'zod';

const Probe = z.object({
  criterion: z.string(),
  args: z.array(z.unknown()),
  measure: z.literal('sum').optional(),
  expected: z.unknown(),
  /** The test that the critic names for the criterion. */
  test: z.string().optional(),
});

/** A sample ticket's script.json. */
export const Script = z.object({
  /** By role. It gives the last answer that has no `when`, or whose `when` is in the prompt. */
  answers: z.record(
    z.string(),
    z.array(z.object({ when: z.string().default(''), answer: z.looseObject({}) })),
  ),
  /** A hotfix's arbiter takes the diff that holds this code, under whichever letter it comes. */
  pick: z.object({ holding: z.string(), reason: z.string() }).optional(),
  /** The function that the ticket is about. */
  subject: z.object({ file: z.string(), name: z.string() }),
  probes: z.array(Probe),
});
export type Script = z.infer<typeof Script>;
