import { digest } from '../basics/digest.ts';
import { messageOf, throwIfDiskFault } from '../basics/errors.ts';
import { code, paragraphs } from '../basics/markdown.ts';
import { configuredLane, mayPush, type RunContext } from '../branches/context.ts';
import type { Lane } from '../config/schema.ts';
import { laneOf, lanesNamedBy } from '../run/lane-choice.ts';
import { NO_WORK, type Run } from '../run/run.ts';
import type { Ticket } from '../run/ticket.ts';
import { reasonsNotToPlan } from '../tickets/plannable.ts';
import { sayOnce, type Step } from './support/context.ts';

interface Problem {
  /** The same for as long as the problem is, so that it is reported once. */
  id: string;
  text: string;
}

export const validate: Step<'planning' | 'build' | 'review' | 'release'> = {
  onlyDecides: true,
  async run(context) {
    const { ticket, config, run } = context;
    const names = Object.keys(config.lanes);
    const named = lanesNamedBy(ticket.labels, names);
    const lane = laneOf(ticket.labels, names);
    const unreachable = await repositoryProblems(context, named);
    const problems = [...problemsOf(ticket, run, names), ...unreachable];
    const hasMoved = named.length > 0 && run.planning.lane !== null && lane !== run.planning.lane;
    const changes = { planning: { lane }, ...(hasMoved && NO_WORK) };
    if (problems.length === 0)
      return { kind: 'passed', changes, ...(lane === null && { exit: 'severalLanes' }) };

    const reason = problems.map(({ text }) => text).join(' ');
    const body = paragraphs(
      `**This ticket cannot be planned yet.** ${reason}`,
      'It will be checked again as soon as that changes.',
    );
    return {
      kind: 'waiting',
      reason,
      seen: seenIn(names, unreachable),
      changes: run.build.work === null ? changes : {},
      deliveries: sayOnce(ticket, `invalid-${digest(problems.map(({ id }) => id))}`, body),
    };
  },

  async watch(context) {
    const { config, run, tracker } = context;
    const names = Object.keys(config.lanes);
    const labels =
      run.planning.lane === null ? ((await tracker.read(run.id))?.labels ?? []) : [run.planning.lane];
    return {
      seen: seenIn(names, await repositoryProblems(context, lanesNamedBy(labels, names))),
      free: false,
    };
  },
};

function seenIn(lanes: string[], unreachable: Problem[]): string {
  return digest([lanes, unreachable.map(({ id }) => id).join() || undefined]);
}

function problemsOf(ticket: Ticket, run: Run, lanes: string[]): Problem[] {
  const named = lanesNamedBy(ticket.labels, lanes);
  const description = ticket.description + ticket.criteriaField.text;
  const reasons = reasonsNotToPlan({ ...ticket, description }, lanes);
  if (named.length > 1 && run.release.landing !== null)
    reasons.unshift(
      `It has several lane labels (${named.map(code).join(', ')}), but its work has landed, so it can no longer be split: keep the one that it had, and file the rest as a new ticket.`,
    );
  return reasons.map((text) => ({ id: text, text }));
}

async function repositoryProblems(context: RunContext, lanes: string[]): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const name of lanes) {
    const problem = await repositoryProblem(context, configuredLane(context.config, name));
    if (problem)
      problems.push(
        lanes.length > 1
          ? { id: `${name} ${problem.id}`, text: `In ${code(name)}: ${problem.text}` }
          : problem,
      );
  }
  return problems;
}

async function repositoryProblem(context: RunContext, lane: Lane): Promise<Problem | null> {
  try {
    const repository = await context.repositories.open(lane.repo, context.signal, lane.base);
    if (!(await repository.peek([lane.base], 0)).has(lane.base)) {
      return {
        id: 'base',
        text: `The lane's repository has no branch ${code(lane.base)}: correct the lane's \`base\` in the config.`,
      };
    }
    if (mayPush(context, repository))
      context.forge.repository({ url: repository.url, forgeRepo: lane.forgeRepo ?? null });
    return null;
  } catch (error) {
    context.signal.throwIfAborted();
    throwIfDiskFault(error);
    return {
      id: 'repository',
      text: `The lane's repository cannot be used: check the lane's \`repo\` and our access to it (${context.redact(messageOf(error))}).`,
    };
  }
}
