import { z } from 'zod';

/** What came of one gate. Work may go on past a gate that is waived or not run, and neither is a pass. */
export const GateResult = z.object({
  result: z.enum(['passed', 'failed', 'waived', 'not run']),
  reason: z.string(),
});
export type GateResult = z.infer<typeof GateResult>;
