import { flowsFor } from '../../../src/flows/catalogue.ts';
import { basisOf } from '../../../src/run/basis.ts';
import { changed, newRun } from '../../../src/run/run.ts';
import { DEFAULT_STATUS_NAMES } from '../../../src/run/status.ts';

export const ADA = { id: 'ada', name: 'Ada', kind: 'person' };
export const BOB = { id: 'bob', name: 'Bob', kind: 'person' };

export const flows = flowsFor({ limits: { attempts: 3 }, autoFix: false });
export const [staged, feature] = [flows.get('staged'), flows.get('feature:standard')];

export const rules = {
  lanes: ['api', 'ui'],
  approvers: ['ada'],
  flowNamed: (name) => flows.get(name),
  flowFor: () => staged,
  statusName: (status) => DEFAULT_STATUS_NAMES[status],
};

export function ticketWith(fields = {}) {
  const status = fields.status === undefined ? 'inDevelopment' : fields.status;
  return {
    id: '7',
    key: 'PAY-7',
    summary: 'Reject negative refunds',
    description: 'Refunds accept any amount.',
    labels: ['api'],
    status,
    statusName: DEFAULT_STATUS_NAMES[status] ?? 'Cancelled',
    priority: 2,
    createdAt: 1,
    comments: [],
    moves: [],
    attachments: [],
    criteriaField: { text: '', editedAt: 0 },
    record: null,
    ...fields,
  };
}

export const PLAN = {
  version: 1,
  name: 'PAY-7-plan-v1.md',
  digest: 'd',
  basis: basisOf(ticketWith(), ['api']),
};

export const WORK = {
  branch: 'lanekeeper/PAY-7',
  laneBranch: 'PAY-100-api',
  head: 'cc',
  baseTip: 'aa',
  cutFrom: 'aa',
  laneTip: null,
  merging: null,
  resolved: [],
  adopted: [],
  withheld: false,
};

export const finding = (text) => ({ source: 'critic', severity: 'blocking', text });

/** A run at that stage, with a plan and nothing else. */
export function planned(flow, stage, changes = {}) {
  const run = newRun(ticketWith({ status: flow.stages[stage].status }), flow);
  const placed = changed(run, {
    position: { stage, state: 'active' },
    planning: { lane: 'api', plan: PLAN },
  });
  return changed(placed, changes);
}

/** The same with the plan in force, and work that the guards have passed. */
export function building(flow, stage, changes = {}) {
  const run = planned(flow, stage, {
    ...(flow === staged
      ? { decisions: { approval: { id: 'm1', via: 'move' } } }
      : { planning: { plan: { ...PLAN, authored: true } } }),
    build: { work: WORK },
    review: {
      judged: { commit: 'cc', scope: 'commits-1', objection: null },
      passes: { guards: 'commits-1' },
    },
    history: { round: 1 },
  });
  return changed(run, changes);
}
