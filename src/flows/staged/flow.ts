import type { Flow } from '../../run/flow.ts';
import { atPersonsWord, buildLoop, release, SIDE_STEPS, stop, type FlowOptions } from '../common.ts';

/** Stops twice: for the plan, and for the pull request. */
export function stagedFlow(options: FlowOptions): Flow {
  const refused = atPersonsWord('revalidate');
  const approved = { status: 'planApproved', builds: true, recoverAt: 'approve' } as const;
  return {
    name: 'staged',
    approves: 'plan',
    sideSteps: SIDE_STEPS,
    entries: {
      start: 'validate',
      replan: 'revalidate',
      approve: 'approve',
      retry: 'resume',
      regrade: 'resume',
      override: 'resume',
      stop: 'escalate',
    },
    stages: {
      validate: { step: 'validate', status: null, next: 'plan' },
      revalidate: { step: 'validate', status: 'inPlanning', next: 'plan' },
      plan: { step: 'plan', status: 'inPlanning', next: 'awaitApproval' },
      awaitApproval: {
        step: 'awaitApproval',
        status: 'inPlanning',
        next: 'approve',
        rejected: { revise: atPersonsWord('revalidate') },
      },
      approve: { step: 'checkApproval', status: null, next: 'awaitBlockers', rejected: { refused } },
      awaitBlockers: { ...approved, step: 'awaitBlockers', next: 'cut' },
      cut: { ...approved, step: 'sync', next: 'implement' },
      reapprove: { step: 'checkApproval', status: null, next: 'resume', rejected: { refused } },
      ...buildLoop(options, {
        recoverAt: 'reapprove',
        widerPlan: atPersonsWord('awaitApproval'),
        afterWriter: [],
        steps: {},
        leadsTo: 'land',
        afterMerge: 'finish',
      }),
      ...release(options, { recoverAt: 'reapprove', land: 'land', afterPublish: 'follow' }),
      ...stop('escalate', 'finish'),
    },
  };
}
