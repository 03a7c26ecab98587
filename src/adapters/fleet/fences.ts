import { overriding } from '../../basics/overriding.ts';
import type { Alerts } from '../../ports/alerts.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Repositories } from '../../ports/repository.ts';
import type { Tracker } from '../../ports/tracker.ts';

/** Throws unless the run is still this worker's. */
export type Fence = () => Promise<void>;

function behind<Args extends unknown[], Result>(
  fence: Fence,
  write: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  return async (...args) => {
    await fence();
    return write(...args);
  };
}

export function fencedTracker(tracker: Tracker, fence: Fence): Tracker {
  return overriding(tracker, {
    ensureStatus: behind(fence, tracker.ensureStatus.bind(tracker)),
    ensureComment: behind(fence, tracker.ensureComment.bind(tracker)),
    ensureAttachment: behind(fence, tracker.ensureAttachment.bind(tracker)),
    saveRecord: behind(fence, tracker.saveRecord.bind(tracker)),
  });
}

export function fencedAlerts(alerts: Alerts, fence: Fence): Alerts {
  return { send: behind(fence, alerts.send.bind(alerts)) };
}

export function fencedForge(forge: Forge, fence: Fence): Forge {
  return overriding(forge, {
    repository(remote) {
      const repository = forge.repository(remote);
      return overriding(repository, {
        ensurePullRequest: behind(fence, repository.ensurePullRequest.bind(repository)),
        ensureGateStatus: behind(fence, repository.ensureGateStatus.bind(repository)),
        ensureReply: behind(fence, repository.ensureReply.bind(repository)),
      });
    },
  });
}

export function fencedRepositories(repositories: Repositories, fence: Fence): Repositories {
  return {
    async open(location, signal) {
      const repository = await repositories.open(location, signal);
      return overriding(repository, {
        push: behind(fence, repository.push.bind(repository)),
        deleteRemote: behind(fence, repository.deleteRemote.bind(repository)),
      });
    },
  };
}
