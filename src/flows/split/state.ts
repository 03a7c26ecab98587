import * as z from 'zod';
import { Blocked } from '../../basics/errors.ts';
import type { Run } from '../../run/run.ts';
import type { Split } from '../../run/split.ts';

const State = z.object({
  /** Ids of the `@agent approve all` comments that have not been passed on to the parts yet. */
  approveAll: z.array(z.string()).catch([]),
  /** A digest of what the parts' pull requests last said of one another. */
  linked: z.string().catch(''),
});

export function stateOf({ flowState }: Run): z.infer<typeof State> {
  return State.parse(flowState);
}

export function splitIn({ planning: { split } }: Run): Split {
  if (!split) throw new Blocked('This ticket has no parts.');
  return split;
}
