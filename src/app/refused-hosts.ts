import * as z from 'zod';
import { digest } from '../basics/digest.ts';
import { describeRefusals } from '../basics/hosts.ts';
import { overriding } from '../basics/overriding.ts';
import type { Journal } from '../ports/journal.ts';
import type { Steps } from '../ports/steps.ts';
import type { Delivery } from '../run/parts/position.ts';

/** A command that failed, and was not a trial that is meant to. */
const Refusal = z.object({
  command: z.string(),
  passed: z.literal(false),
  trial: z.literal('the base').optional(),
  refused: z.array(z.string()),
});

/** Tells the ticket at once when a command fails after the allow-list refused it something: no writer can put that right. */
export function withRefusedHosts(steps: Steps): Steps {
  return {
    ...steps,
    async run(name, input) {
      const told: Delivery[] = [];
      const add: Journal['add'] = (write) => {
        for (const { data } of write.events ?? []) {
          const { data: refusal } = Refusal.safeParse(data);
          if (!refusal) continue;
          const marker = `refused-hosts-${digest(refusal.refused.toSorted()).slice(0, 8)}`;
          const body = `**The ${refusal.command} command failed, and may need more of the network.** ${describeRefusals(refusal.refused)}`;
          // Some suites try another port in each run.
          if (told.length === 0) told.push({ kind: 'comment', marker, body });
        }
        return input.journal.add(write);
      };
      const result = await steps.run(name, { ...input, journal: overriding(input.journal, { add }) });
      return told.length === 0 ? result : { ...result, deliveries: [...told, ...(result.deliveries ?? [])] };
    },
  };
}
