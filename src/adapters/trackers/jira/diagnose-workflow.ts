import { failure, pass, warning, type Diagnosis } from '../../../ports/diagnosis.ts';
import { Status } from '../../../run/status.ts';
import type { Issue, JiraStatus } from './api/wire.ts';
import type { ConfiguredSite } from './configured-site.ts';
import { projectStatuses } from './projects.ts';
import { missingStatuses, statusMatcher } from './stages/status-names.ts';
import { bestTransition, transitionsOf } from './stages/transitions.ts';

/** The moves that a ticket needs on its way: forwards, to a stop, and back from one. */
const MOVES: Readonly<Record<Exclude<Status, 'done'>, Status[]>> = {
  readyForPlanning: ['inPlanning'],
  inPlanning: ['planApproved', 'escalated'],
  planApproved: ['inDevelopment', 'inPlanning', 'escalated'],
  inDevelopment: ['inTesting', 'inPlanning', 'escalated'],
  inTesting: ['codeReview', 'inDevelopment', 'escalated'],
  codeReview: ['done', 'inDevelopment', 'escalated'],
  escalated: ['inPlanning', 'inDevelopment'],
};

export async function diagnoseStatuses(
  { site, config }: ConfiguredSite,
  project: string,
  subject: string,
): Promise<Diagnosis[]> {
  const statuses = await projectStatuses(site, project);
  if (!statuses) {
    const fix = "Check the project's key, and that this account may browse it.";
    return [warning(subject, "Not checked: Jira does not list the project's statuses", fix)];
  }
  const missing = missingStatuses(statuses, config.statuses);
  if (missing.length === 0) return [pass(subject, 'Every stage has its status')];
  const present = statuses.map(({ name }) => name).join(', ');
  return missing.map((ours) =>
    failure(
      subject,
      `There is no status "${config.statuses[ours]}"`,
      `Add it to the workflow, set tracker.statuses.${ours} to one of ${present}, or set tracker.mode to labels.`,
    ),
  );
}

/** Only an administrator may read a workflow, so a status's transitions are learnt from a ticket that is in it. */
export async function diagnoseTransitions(
  jira: ConfiguredSite,
  sample: Issue[],
  subject: string,
): Promise<Diagnosis[]> {
  const { site, config, catalogue, stages } = jira;
  const ours = statusMatcher(config.statuses, catalogue.statuses);
  const name = (status: Status): string => `"${stages.nameOf(status)}"`;
  // A status that the site lacks is reported once, not again for each move into it.
  const present = new Set([...catalogue.statuses.values()].map(ours));
  const absent = (status: Status): boolean => present.size > 0 && !present.has(status);
  const lines: Diagnosis[] = [];
  const unchecked: Status[] = [];
  for (const from of Status.options) {
    if (from === 'done' || absent(from)) continue;
    const ticket =
      sample.find(({ fields }) => ours(fields.status) === from) ??
      (await ticketIn(jira, (status) => ours(status) === from));
    if (!ticket) {
      unchecked.push(from);
      continue;
    }
    const targets = MOVES[from].filter((to) => !absent(to));
    const offered = await site.http.retrying(() => transitionsOf(site, ticket.key));
    const problems = targets.flatMap((to): Diagnosis[] => {
      const best = bestTransition(
        site,
        offered.filter((candidate) => ours(candidate.to) === to),
        config.transitionFields,
      );
      const move = `from ${name(from)} to ${name(to)}`;
      // Without a way back, the plain path still works.
      const level = Status.options.indexOf(to) < Status.options.indexOf(from) ? 'warning' : 'failure';
      if (!best) {
        const fix = `Add that transition, or allow every status to move to ${name(to)}.`;
        return [{ level, subject, detail: `${ticket.key} cannot move ${move}`, fix }];
      }
      // A person fills in the screen of an approval.
      if (best.missing.length === 0 || to === 'planApproved') return [];
      const detail = `The move ${move} requires ${best.missing.join(', ')}`;
      return [{ level, subject, detail, fix: 'Give values under tracker.transitionFields.' }];
    });
    lines.push(...problems);
    if (problems.length === 0)
      lines.push(pass(subject, `From ${name(from)} to ${targets.map(name).join(', ')}`));
  }
  if (unchecked.length === 0) return lines;
  const detail = `Not checked from ${unchecked.map(name).join(', ')}, where no ticket is`;
  return [
    ...lines,
    warning(
      subject,
      detail,
      'Allow every status to move to each of ours, or check again when tickets are there.',
    ),
  ];
}

async function ticketIn(
  { site, userQuery, catalogue }: ConfiguredSite,
  isWanted: (status: JiraStatus) => boolean,
): Promise<Issue | undefined> {
  // A query that names an unknown status is refused.
  const ids = [...catalogue.statuses].filter(([, known]) => isWanted(known)).map(([id]) => id);
  if (ids.length === 0) return undefined;
  const query = { jql: `${userQuery} AND status in (${ids.join(', ')})`, fields: ['status'] };
  const { issues } = await site.searchPage(query, null);
  return issues.find(({ fields }) => isWanted(fields.status));
}
