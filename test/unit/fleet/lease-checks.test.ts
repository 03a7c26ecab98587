import { expect, test } from 'vitest';
import {
  leaseCheckedAlerts,
  leaseCheckedForge,
  leaseCheckedRepositories,
  leaseCheckedTracker,
} from '../../../src/adapters/fleet/lease-checks.ts';

/** Each port as a worker gets it, the writes that others can see, and the methods that need no lease. */
const PORTS = [
  {
    name: 'Tracker',
    open: (port, check) => leaseCheckedTracker(port, check),
    writes: 'ensureStatus ensureComment ensureAttachment saveRecord',
    others: 'search read matchesQuery hasProject readAttachment statusName diagnose',
  },
  { name: 'Alerts', open: (port, check) => leaseCheckedAlerts(port, check), writes: 'send', others: '' },
  {
    name: 'Forge',
    open: (port, check) => leaseCheckedForge(port, check),
    writes: '',
    others: 'repository gitCredentials',
  },
  {
    name: 'ForgeRepository',
    open: (port, check) => leaseCheckedForge({ repository: () => port }, check).repository({}),
    writes: 'ensurePullRequest ensureGateStatus ensureReplies ensureLineNotes ensureLabelsAndReviewers',
    others: 'pullRequestsFrom pullRequest checksOn checkOutput conversation diagnose',
  },
  {
    name: 'Repositories',
    open: (port, check) => leaseCheckedRepositories(port, check),
    writes: '',
    others: 'open',
  },
  {
    name: 'Repository',
    open: (port, check) => leaseCheckedRepositories({ open: async () => port }, check).open('api'),
    writes: 'push deleteRemote',
    others: `commits changes patch has contains mergeBase treeOf files read commit scratch merge replay overlay edit
      fetch fetched peek tip setTip keepUnsaved worktree`,
  },
];

const words = (text) => text.split(/\s+/).filter(Boolean);

test.each(PORTS)(
  'with the lease lost, $name makes no write, not even one that is added later',
  async (port) => {
    const [writes, others] = [[...words(port.writes), 'addedLater'], words(port.others)];
    const made = [];
    const adapter = Object.fromEntries(
      [...writes, ...others].map((name) => [name, () => (made.push(name), {})]),
    );
    const checked = await port.open(adapter, () => Promise.reject(new Error('The lease has run out.')));

    for (const name of writes) await expect(checked[name](), name).rejects.toThrow('The lease has run out.');
    for (const name of others) await checked[name]();

    expect(made).toEqual(others);
  },
);

test('under the lease, a write follows its check, and keeps its arguments and its result', async () => {
  const trail = [];
  class Mailer {
    #result = 'sent';
    async send(alert) {
      trail.push(alert.subject);
      return this.#result;
    }
  }
  const alerts = leaseCheckedAlerts(new Mailer(), async () => void trail.push('checked'));

  expect(await alerts.send({ subject: 'PAY-7' })).toBe('sent');
  expect(trail).toEqual(['checked', 'PAY-7']);
});
