import { markerFor, ticketValues, type NamedText, type TicketInput } from '../../agents/prompts/data.ts';
import { promptOf, type Playbook } from '../../agents/prompts/playbook.ts';
import { fill } from '../../agents/prompts/template.ts';
import type { FactoryRole } from '../../agents/prompts/variables.ts';

interface FactoryInput extends TicketInput {
  material: NamedText[];
  thorough: boolean;
  isChore: boolean;
  problem: string | null;
}

export async function factoryPrompt(
  playbook: Playbook,
  role: FactoryRole,
  input: FactoryInput,
): Promise<string> {
  const marker = markerFor(input);
  const values = {
    ...ticketValues(input, marker),
    material: marker.markEach(input.material),
    thorough: input.thorough,
    isChore: input.isChore,
    problem: marker.mark('problem', input.problem),
  };
  const context = await fill<'factory/context'>(promptOf(playbook, 'factory/context'), values);
  return fill<'factory/ROLE'>(promptOf(playbook, `factory/${role}`), { ...values, context });
}
