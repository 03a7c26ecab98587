import type { TrackerConfig } from '../../config/tracker.ts';
import type { Log } from '../../ports/log.ts';
import type { Tracker, UserActions } from '../../ports/tracker.ts';

/** Makes no request and writes no file. */
export async function createTracker(
  config: TrackerConfig,
  deps: { stateDir: string; env: Record<string, string>; log: Log; signal: AbortSignal },
): Promise<Tracker & UserActions> {
  switch (config.kind) {
    case 'local': {
      const { createLocalTracker } = await import('./local/local-tracker.ts');
      return createLocalTracker(config, deps.stateDir);
    }
    case 'jira': {
      const { createJiraTracker } = await import('./jira/jira-tracker.ts');
      return createJiraTracker(config, deps);
    }
  }
}
