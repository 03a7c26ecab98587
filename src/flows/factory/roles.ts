import type { z } from 'zod';
import { consultAgent } from '../../agents/consult.ts';
import { factoryPrompt } from '../../agents/prompts/render.ts';
import type { FactoryRole } from '../../agents/prompts/variables.ts';
import { branchNames, currentTips } from '../../branches/branches.ts';
import { conventionsAt } from '../../knowledge/conventions.ts';
import type { Document } from '../../ports/tracker.ts';
import type { Criterion } from '../../run/plan.ts';
import { playbookIn, repositoryIn, type Context } from '../../steps/support/context.ts';
import { feedbackOn } from '../../steps/support/plans.ts';
import { criteriaOf } from '../../tickets/criteria.ts';
import { effortAt } from './state.ts';

/** The ticket's criteria, less any that the arbiter has cut. */
export function criteriaInScope({ ticket, run }: Context): Criterion[] {
  return criteriaOf(ticket.description).filter(({ id }) => !run.factory.dropped.includes(id));
}

/** Asks one of the factory's reading roles, showing it the ticket, what people have said, and `material`. */
export async function askRole<T>(
  context: Context,
  role: FactoryRole,
  {
    material = [],
    answer,
    objection,
  }: { material?: Document[]; answer: z.ZodType<T>; objection?: (answer: T) => string | null },
): Promise<T> {
  const { run, ticket, config } = context;
  const repository = await repositoryIn(context);
  const tips = await currentTips(context, repository, branchNames(context));
  const depth = run.factory.route?.depth ?? 'standard';
  const comments = feedbackOn(context).map(({ author, body }) => ({
    name: `comment by ${author.name}`,
    text: body,
  }));
  const input = {
    ticket: { key: ticket.key, summary: ticket.summary, description: ticket.description },
    criteria: criteriaInScope(context),
    conventions: await conventionsAt(repository, tips.base, {
      context,
      audience: 'planner',
      paths: run.factory.reach,
    }),
    material: [...material, ...comments],
    thorough: depth === 'standard',
    isChore: run.factory.route?.flow === 'chore',
  };
  const answered = await consultAgent(context, {
    role,
    repository,
    commit: tips.lane ?? tips.base,
    prompt: (problem) => factoryPrompt(playbookIn(context), role, { ...input, problem }),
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

export async function handedOff<T>({ store, run }: Context, name: string, schema: z.ZodType<T>): Promise<T> {
  const text = await store.artefact(run.id, `${name}.json`);
  if (text === null) throw new Error(`The ${name} of an earlier step is not in the store.`);
  return schema.parse(JSON.parse(text));
}
