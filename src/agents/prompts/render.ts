import { bullets, paragraphs } from '../../basics/markdown.ts';
import { gravestFirst, type Finding } from '../../run/finding.ts';
import type { Plan } from '../../run/plan.ts';
import { assumptionId } from '../../run/planning/assumptions.ts';
import { amendments } from '../../run/planning/corrections.ts';
import { standsForRequest } from '../../run/requests.ts';
import {
  describeFinding,
  markerFor,
  ticketValues,
  WRITING_BACK,
  type NamedText,
  type TicketInput,
} from './data.ts';
import { promptOf, type Playbook } from './playbook.ts';
import { fill } from './template.ts';

export type Splitting = 'required' | 'asked' | 'allowed' | 'closed';

export interface PlannerInput extends TicketInput {
  protectedGlobs: string[];
  commands: Record<string, string | undefined>;
  directory?: string | undefined;
  previousPlan: string | null;
  comments: NamedText[];
  /** Those that the ticket's labels name. The first is in the current directory. */
  lanes: ({ name: string } & Pick<WriterInput, 'commands' | 'directory'>)[];
  otherLanes: string[];
  splitting: Splitting;
  /** Why its last answer was unusable. */
  problem: string | null;
}

export interface WriterInput extends Omit<TicketInput, 'criteria'> {
  plan: Plan;
  commands: Record<string, string | undefined>;
  directory?: string | undefined;
  /** People's guidance. */
  comments: NamedText[];
  /** Ids of the open requests from the pull request. */
  requests: string[];
  /** Whether those may take the work beyond the plan's files. */
  mayWiden: boolean;
  /** What to repair. */
  findings: Finding[];
  /** Files that hold merge markers. */
  conflicts: string[];
  attempt: number;
  attempts: number;
}

export function plannerPrompt(playbook: Playbook, input: PlannerInput): Promise<string> {
  const marker = markerFor(input);
  return fill<'planner'>(promptOf(playbook, 'planner'), {
    ...ticketValues(input, marker),
    commands: describeCommands(input),
    protectedPaths: input.protectedGlobs.map((glob) => `\`${glob}\``).join(', '),
    previousPlan: marker.mark('previous plan', input.previousPlan),
    comments: marker.markEach(input.comments),
    lanes: bullets(
      input.lanes.map(({ name, directory = '.', commands }, index) =>
        [
          `\`${name}\``,
          index === 0 && 'whose repository is the current directory',
          directory !== '.' && `working in ${directory}`,
          `tested by: ${commands.test}`,
        ]
          .filter(Boolean)
          .join(', '),
      ),
    ),
    otherLanes: input.otherLanes.map((name) => `\`${name}\``).join(', '),
    splitting: input.splitting,
    problem: marker.mark('problem', input.problem),
  });
}

export function writerPrompt(playbook: Playbook, input: WriterInput): Promise<string> {
  const { plan } = input;
  const marker = markerFor(input);
  return fill<'writer'>(promptOf(playbook, 'writer'), {
    ...ticketValues({ ...input, criteria: plan.criteria }, marker),
    plan: marker.mark('plan', paragraphs(amendments(input.corrections ?? []), describePlan(plan))),
    files: marker.mark('files', bullets(plan.files)),
    removesTests: marker.mark(
      'tests',
      bullets(plan.removesTests.map(({ name, reason }) => `${name}: ${reason}`)),
    ),
    changesTests: marker.mark(
      'tests',
      bullets((plan.changesTests ?? []).map(({ name, reason }) => `${name}: ${reason}`)),
    ),
    noBehaviourChange: plan.noBehaviourChange,
    commands: describeCommands(input),
    comments: marker.markEach(input.comments),
    findings: marker.markEach(
      gravestFirst(input.findings).map((finding) => ({ name: 'finding', text: describeFinding(finding) })),
    ),
    conflicts: marker.mark('conflicts', bullets(input.conflicts)),
    requests: input.requests.join(', '),
    onlyRequests: input.requests.length > 0 && input.findings.every(standsForRequest),
    mayWiden: input.mayWiden,
    writesBack: input.conventions.some(({ name }) => name === WRITING_BACK),
    attempt: input.attempt,
    attempts: input.attempts,
  });
}

function describeCommands({
  commands,
  directory = '.',
}: Pick<WriterInput, 'commands' | 'directory'>): string {
  const given = Object.entries(commands).filter(([, line]) => line);
  return bullets(
    given.map(([name, line]) => `${name}${directory === '.' ? '' : ` (in ${directory})`}: ${line}`),
  );
}

function describePlan({ approach, tasks, assumptions, research }: Plan): string {
  const work = tasks.map(({ text, criteria }) =>
    criteria.length > 0 ? `${text} (${criteria.join(', ')})` : text,
  );
  const decided = assumptions.map(
    (item, index) => `${assumptionId(index)}. ${item.question} Decided: ${item.default}`,
  );
  return paragraphs(
    approach,
    work.length > 0 && `Tasks:\n${bullets(work)}`,
    decided.length > 0 && `Assumptions:\n${bullets(decided)}`,
    research && `What was found in the code:\n${research}`,
  );
}
