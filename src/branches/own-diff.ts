import { Blocked } from '../basics/errors.ts';
import type { Repository } from '../ports/repository.ts';
import type { Work } from '../run/parts/build.ts';
import type { TicketKeys } from './commit-owner.ts';
import type { RunContext } from './context.ts';
import { diffOf, type TicketDiff } from './ticket-diff.ts';

/** Without a tracker, only keys of the ticket's own project are taken for keys. */
type Asker = Pick<RunContext, 'run'> & Partial<Pick<RunContext, 'tracker'>>;

export function ticketKeys({ run, tracker }: Asker): TicketKeys {
  return { keys: run.keys, ...(tracker && { hasProject: (project) => tracker.hasProject(project) }) };
}

export function diffOfWork(asker: Asker, repository: Repository, work: Work): Promise<TicketDiff | null> {
  return diffOf(repository, {
    ...ticketKeys(asker),
    head: work.head,
    base: work.baseTip,
    lane: work.laneTip,
    adopted: work.adopted,
    cleared: asker.run.release.landing?.cleared ?? [],
  });
}

export function requireCommits(key: string, diff: TicketDiff | null): TicketDiff {
  if (diff === null)
    throw new Blocked(
      `No commit of ${key} was found, so there is nothing to review. Its commits' subjects must hold ${key}.`,
    );
  if (diff.changes.length === 0)
    throw new Blocked(`The commits of ${key} add up to no change, so there is nothing to review.`);
  return diff;
}
