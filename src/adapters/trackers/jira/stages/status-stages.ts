import { doTransition } from 'jira.js/cloud';
import { ServiceError } from '../../../../basics/errors.ts';
import type { JiraConfig } from '../../../../config/tracker.ts';
import type { Status } from '../../../../run/status.ts';
import { isRefusal } from '../api/faults.ts';
import type { Catalogue, Site } from '../api/site.ts';
import type { Issue, Transition } from '../api/wire.ts';
import { changesOf } from '../history.ts';
import type { Stage, Stages } from './stages.ts';
import { statusMatcher } from './status-names.ts';
import { bestTransition, transitionsOf } from './transitions.ts';

export function statusStages(site: Site, config: JiraConfig, catalogue: Catalogue): Stages {
  const ours = statusMatcher(config.statuses, catalogue.statuses);
  const nameOf = (status: Status): string =>
    catalogue.statuses.get(config.statuses[status])?.name ?? config.statuses[status];
  const stageOf = ({ fields }: Issue): Stage => ({
    status: ours(fields.status),
    statusName: fields.status.name,
  });

  async function transition(issue: Issue, to: Status, offered: Transition[]): Promise<void> {
    const cannot = (why: string, cause?: unknown): ServiceError => {
      const move = `${issue.key} cannot move from "${issue.fields.status.name}" to "${nameOf(to)}"`;
      return new ServiceError('tracker', 'permanent', `${move}. ${why}`, { cause });
    };
    const candidates = offered.filter((candidate) => ours(candidate.to) === to);
    const best = bestTransition(site, candidates, config.transitionFields);
    if (!best) {
      throw cannot('Add that transition in Jira, change tracker.statuses, or set tracker.mode to labels.');
    }
    try {
      // A required field may have its value on the ticket already, so Jira has the last word.
      await doTransition(site.http, {
        issueIdOrKey: issue.key,
        transition: { id: best.id },
        ...(Object.keys(best.fields).length > 0 && { fields: best.fields }),
      });
    } catch (cause) {
      if (!isRefusal(cause, 400, 422)) throw cause;
      const missing = best.missing.join(', ');
      const fix = missing && ` It requires ${missing}: give values under tracker.transitionFields.`;
      throw cannot(cause.message + fix, cause);
    }
  }

  return {
    stageOf,
    nameOf,
    labelsOf: ({ fields }) => fields.labels,

    movesOf: (_issue, history) =>
      changesOf(history, 'status').map(({ id, author, at, from, to }) => ({
        id,
        author,
        at,
        from: ours(from),
        to: ours(to),
        toName: to.name,
      })),

    everReady: (issue, history) =>
      [issue.fields.status, ...changesOf(history, 'status').flatMap(({ from, to }) => [from, to])].some(
        (status) => ours(status) === 'readyForPlanning',
      ),

    async prepareMove(key, to) {
      // Jira has no conditional write. Reading the status last gives the smallest chance of overwriting a person's
      // move.
      const offered = await transitionsOf(site, key);
      const issue = await site.issue(key, []);
      return { from: stageOf(issue), apply: () => transition(issue, to, offered) };
    },
  };
}
