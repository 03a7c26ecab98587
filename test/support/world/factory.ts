import { honestFiles, nameOf } from './agents.ts';

export const routed = (flow, more = {}) => ({
  flow,
  severity: 'medium',
  surfaces: ['api'],
  depth: 'lite',
  confidence: 0.9,
  ...more,
});

export const reconFor = (key, more = {}) => ({
  seam: 'Beside the total.',
  files: Object.keys(honestFiles(key)),
  ...more,
});

export const draftFor = (key, more = {}) => ({
  specification: {
    problem: 'Refunds accept any amount.',
    requirements: [{ id: 'R1', text: 'A negative amount is refused.', criteria: ['AC1'] }],
    contract: `${nameOf(key)}(amount) gives a boolean.`,
    outOfScope: 'Currencies.',
  },
  approach: `Add ${nameOf(key)}.`,
  files: Object.keys(honestFiles(key)),
  tasks: [{ text: 'Refuse it', requirements: ['R1'] }],
  ...more,
});

/** A hotfix writer's strategy, as its prompt gives it. */
export const strategyIn = (prompt) =>
  /smallest patch/.test(prompt) ? 'smallest' : /root cause and fix/.test(prompt) ? 'cause' : 'guard';

/** The honest best of each of the factory's roles. Give them to `createWorld`, with `flow: 'factory'` in the config. */
export const FACTORY_ROLES = {
  router: routed('feature'),
  recon: ({ key }) => reconFor(key),
  clarifier: { assumptions: [] },
  author: ({ key }) => draftFor(key),
  specGate: { verdict: 'GO' },
  triage: ({ key }) => ({
    cause: 'The sign is never checked.',
    reproduction: 'Refund -1.',
    files: Object.keys(honestFiles(key)),
  }),
  hotfixArbiter: { winner: 'A', reason: 'It fixes the cause.' },
  retrospective: {
    problem: 'Negative refunds charged customers.',
    cause: 'No check.',
    requirements: ['A refund is positive.'],
  },
};
