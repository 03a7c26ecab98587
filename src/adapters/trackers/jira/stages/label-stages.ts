import { editIssue } from 'jira.js/cloud';
import { ServiceError } from '../../../../basics/errors.ts';
import type { JiraConfig } from '../../../../config/tracker.ts';
import { Status } from '../../../../run/status.ts';
import type { Move } from '../../../../run/ticket.ts';
import type { Catalogue, Site } from '../api/site.ts';
import type { History, Issue, JiraStatus } from '../api/wire.ts';
import { changesOf, wholeHistory } from '../history.ts';
import type { Stage, Stages } from './stages.ts';
import { isFinished, sameName, statusMatcher } from './status-names.ts';

/** The stage is the stage label added last, so a person need not remove the one before. */
export function labelStages(site: Site, config: JiraConfig, { statuses: known }: Catalogue): Stages {
  const nameOf = (status: Status): string => config.stageLabels[status];
  const ours = statusMatcher(config.statuses, known);

  const stagesIn = (labels: string[]): Status[] =>
    Status.options.filter((status) => labels.some((label) => sameName(label, nameOf(status))));
  const isStageLabel = (label: string): boolean => stagesIn([label]).length > 0;

  /** Oldest first. Labels that came together count in the order of the pipeline. */
  function restacked(stack: Status[], labels: string[]): Status[] {
    const held = stagesIn(labels);
    return [...new Set([...stack.filter((status) => held.includes(status)), ...held])];
  }

  function stageFor(stack: Status[], real: JiraStatus): Stage {
    const status = stack.at(-1) ?? null;
    const closed = isFinished(real, known) || ours(real) === 'done';
    if (status === 'done' || (status !== null && !closed)) return { status, statusName: nameOf(status) };
    return { status: status !== null && ours(real) === 'done' ? 'done' : null, statusName: real.name };
  }

  function replay({ fields }: Issue, history: History[]): { stage: Stage; moves: Move[] } {
    const changes = changesOf(history, 'labels', 'status');
    const firstLabels = changes.find(({ field }) => field === 'labels')?.from.name.split(' ');
    let stack = restacked([], firstLabels ?? fields.labels);
    let real: JiraStatus = changes.find(({ field }) => field === 'status')?.from ?? fields.status;
    const moves: Move[] = [];
    for (const { id, author, at, field, to } of changes) {
      const before = stageFor(stack, real);
      if (field === 'labels') stack = restacked(stack, to.name.split(' '));
      else real = to;
      const { status, statusName } = stageFor(stack, real);
      if (status === before.status) continue;
      // One edit can change both the labels and the status.
      if (moves.at(-1)?.id === id) moves.pop();
      moves.push({ id, author, at, from: before.status, to: status, toName: statusName });
    }
    return { stage: stageFor(restacked(stack, fields.labels), fields.status), moves };
  }

  async function relabel({ key, fields }: Issue, to: Status): Promise<void> {
    const label = nameOf(to);
    // Adding and removing, unlike setting the list, keeps a label that a person adds meanwhile.
    const stale = fields.labels.filter((held) => held !== label && isStageLabel(held));
    const labels = [...stale.map((remove) => ({ remove })), { add: label }];
    await editIssue(site.http, { issueIdOrKey: key, update: { labels } });
  }

  return {
    nameOf,
    stageOf: (issue, history) => replay(issue, history).stage,
    movesOf: (issue, history) => replay(issue, history).moves,
    labelsOf: ({ fields }) => fields.labels.filter((label) => !isStageLabel(label)),

    everReady(issue, history) {
      const past = changesOf(history, 'labels').flatMap(({ from, to }) =>
        `${from.name} ${to.name}`.split(' '),
      );
      return stagesIn([...issue.fields.labels, ...past]).includes('readyForPlanning');
    },

    async prepareMove(key, to) {
      const issue = await site.issue(key, ['labels'], { expand: 'changelog' });
      const history = stagesIn(issue.fields.labels).length > 1 ? await wholeHistory(site, issue) : [];
      const { status: real } = issue.fields;
      return {
        from: replay(issue, history).stage,
        async apply() {
          if (stageFor([to], real).status === to) return relabel(issue, to);
          const message = `${key} is "${real.name}", which is finished. Reopen it before it can be ${nameOf(to)}.`;
          throw new ServiceError('tracker', 'permanent', message);
        },
      };
    },
  };
}
