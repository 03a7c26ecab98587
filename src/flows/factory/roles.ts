import type { z } from 'zod';
import { consultAgent } from '../../agents/consult.ts';
import { markerFor, ticketValues } from '../../agents/prompts/data.ts';
import { promptOf } from '../../agents/prompts/playbook.ts';
import { fill } from '../../agents/prompts/template.ts';
import type { FactoryRole } from '../../agents/prompts/variables.ts';
import { bullets } from '../../basics/markdown.ts';
import { branchNames, currentTips } from '../../branches/branches.ts';
import { repositoryIn, worktreeOf } from '../../branches/context.ts';
import { conventionsAt } from '../../knowledge/conventions.ts';
import type { Criterion } from '../../run/plan.ts';
import { describeAssumption } from '../../run/planning/assumptions.ts';
import { correctionsOf } from '../../run/planning/corrections.ts';
import type { Document } from '../../run/ticket.ts';
import { briefIn } from '../../steps/support/brief.ts';
import { toolsIn, type Context } from '../../steps/support/context.ts';
import { criteriaOf } from '../../tickets/criteria.ts';
import { effortAt, stateOf } from './state.ts';

/** The ticket's criteria, less any that the arbiter has cut. */
export function criteriaInScope({ ticket, run }: Context): Criterion[] {
  return criteriaOf(ticket.description, ticket.criteriaField.text).filter(
    ({ id }) => !stateOf(run).dropped.includes(id),
  );
}

/** Asks one of the factory's reading roles, showing it the ticket's brief, `material`, and what bears on `files`. */
export async function askRole<T>(
  context: Context,
  role: FactoryRole,
  {
    material = [],
    files = [],
    answer,
    objection,
  }: {
    material?: Document[];
    files?: string[];
    answer: z.ZodType<T>;
    objection?: (answer: T) => string | null;
  },
): Promise<T> {
  const { run, ticket, config } = context;
  const repository = await repositoryIn(context);
  const tips = await currentTips(context, repository, branchNames(context));
  const tools = toolsIn(context);
  const state = stateOf(run);
  const depth = state.route?.depth ?? 'standard';
  const brief = await briefIn(context, 'everything');
  const conventions = await conventionsAt(repository, tips.base, {
    ticket,
    learned: tools.learned,
    audience: 'planner',
    paths: [...files, ...state.reach],
    setsScope: role === 'recon' || role === 'triage',
  });
  const input = {
    ticket: { key: ticket.key, summary: ticket.summary, description: ticket.description },
    criteria: criteriaInScope(context),
    corrections: correctionsOf(run),
    background: brief.texts,
    conventions: conventions.texts,
    material: [
      { name: 'assumptions already made', text: bullets(run.build.assumptions.map(describeAssumption)) },
      ...material,
    ],
    thorough: depth === 'standard',
    isChore: state.route?.flow === 'chore',
  };
  const prompt = async (problem: string | null): Promise<string> => {
    const marker = markerFor({ ...input, problem });
    const values = {
      ...ticketValues(input, marker),
      material: marker.markEach(input.material),
      thorough: input.thorough,
      isChore: input.isChore,
      problem: marker.mark('problem', problem),
    };
    const shared = await fill<'factory/context'>(promptOf(tools.playbook, 'factory/context'), values);
    return fill<'factory/ROLE'>(promptOf(tools.playbook, `factory/${role}`), { ...values, context: shared });
  };
  const answered = await consultAgent(tools.agents, {
    role,
    worktree: worktreeOf(repository, run, 'read'),
    commit: tips.lane ?? tips.base,
    prompt,
    brief,
    answer,
    ...(objection && { objection }),
    ...(role === 'recon' && { turns: effortAt(depth, config.limits.attempts).reconTurns }),
  });
  await context.confirm();
  return answered;
}

/** What one step leaves for a later one. A run that has lost these goes back to the step that makes them. */
export function handoff(name: string, value: unknown): Document {
  return { name: `${name}.json`, text: JSON.stringify(value, null, 2) };
}

export async function handedOff<T>({ journal }: Context, name: string, schema: z.ZodType<T>): Promise<T> {
  const text = await journal.artefact(`${name}.json`);
  if (text === null) throw new Error(`The ${name} of an earlier step is not in the store.`);
  return schema.parse(JSON.parse(text));
}
