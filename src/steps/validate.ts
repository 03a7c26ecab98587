import { digest } from '../basics/digest.ts';
import { messageOf, throwIfDiskFault } from '../basics/errors.ts';
import { code, paragraphs } from '../basics/markdown.ts';
import { mayPush, type RunContext } from '../branches/context.ts';
import type { Lane } from '../config/schema.ts';
import { laneOf, lanesNamedBy } from '../run/lane-choice.ts';
import { NO_WORK } from '../run/run.ts';
import type { Ticket } from '../run/ticket.ts';
import { sayOnce, type Step } from './support/context.ts';

const TICKET_CHARACTERS = 200_000;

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
    const lane = laneOf(ticket.labels, names);
    const unreachable = await repositoryProblem(context, config.lanes[lane ?? '']);
    const problems = [...problemsOf(ticket, names), ...(unreachable ? [unreachable] : [])];
    const hasMoved = lane !== null && run.planning.lane !== null && lane !== run.planning.lane;
    const changes = { planning: { lane }, ...(hasMoved && NO_WORK) };
    if (problems.length === 0) return { kind: 'passed', changes };

    const reason = problems.map(({ text }) => text).join(' ');
    const body = paragraphs(
      `**This ticket cannot be planned yet.** ${reason}`,
      'It is looked at again as soon as that changes.',
    );
    return {
      kind: 'waiting',
      reason,
      seen: digest([names, unreachable?.id]),
      changes: run.build.work === null ? changes : {},
      deliveries: sayOnce(ticket, `invalid-${digest(problems.map(({ id }) => id))}`, body),
    };
  },

  async watch(context) {
    const { lanes } = context.config;
    const unreachable = await repositoryProblem(context, lanes[context.run.planning.lane ?? '']);
    return { seen: digest([Object.keys(lanes), unreachable?.id]), free: false };
  },
};

function problemsOf({ labels, summary, criteriaField, ...ticket }: Ticket, lanes: string[]): Problem[] {
  const description = ticket.description + criteriaField.text;
  const named = lanesNamedBy(labels, lanes);

  const checks: [boolean, string][] = [
    [named.length === 0, `It has no lane label: add exactly one of ${lanes.map(code).join(', ')}.`],
    [named.length > 1, `It has more than one lane label (${named.map(code).join(', ')}): keep exactly one.`],
    [summary.trim() === '', 'It has no summary: write one.'],
    [
      description.trim() === '',
      'It has no description: say what should change, and list the acceptance criteria.',
    ],
    [
      description.length > TICKET_CHARACTERS,
      `Its description is over the limit of ${TICKET_CHARACTERS.toLocaleString('en')} characters: shorten it, or split the ticket.`,
    ],
  ];
  return checks.filter(([failed]) => failed).map(([, text]) => ({ id: text, text }));
}

async function repositoryProblem(context: RunContext, lane: Lane | undefined): Promise<Problem | null> {
  if (!lane) return null;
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
