import { spendOn } from '../../ports/agent.ts';
import type { Journal } from '../../ports/journal.ts';
import type { CommandPass, RunEvent } from '../../ports/store.ts';
import { addSpend, NO_SPEND, totalOf, type Spend } from '../../run/spend.ts';

/** For work of which nothing is kept. */
export function memoryJournal(): Journal {
  const events: RunEvent[] = [];
  const artefacts = new Map<string, string>();
  const passes = new Map<string, CommandPass>();
  const byRole: Record<string, Spend> = {};
  return {
    async add({ call, pass, ...entry }) {
      events.push(...(entry.events ?? []).map((event) => ({ at: Date.now(), data: {}, ...event })));
      for (const { name, text } of entry.artefacts ?? []) artefacts.set(name, text);
      if (pass) passes.set(pass.id, pass);
      if (call) byRole[call.role] = addSpend(byRole[call.role] ?? NO_SPEND, spendOn(call.usage));
    },
    events: async () => events,
    artefact: async (name) => artefacts.get(name) ?? null,
    pass: async (id) => passes.get(id) ?? null,
    spendByRole: async () => byRole,
    usdToday: async () => totalOf(byRole).usd,
  };
}
