const COMMON = ['tag', 'key', 'ticket', 'criteria', 'conventions'] as const;
const JUDGED = [...COMMON, 'plan', 'commits', 'files', 'gates', 'notes', 'diff', 'part', 'parts'] as const;
const JUDGE = [...JUDGED, 'material', 'problem'] as const;

const FACTORY = [...COMMON, 'material', 'thorough', 'isChore', 'problem'] as const;

/** What each template may use. Every value is text, a number or a flag, so a template can be checked unrendered. */
export const VARIABLES = {
  planner: [
    ...COMMON,
    'commands',
    'protectedPaths',
    'previousPlan',
    'comments',
    'lanes',
    'otherLanes',
    'splitting',
    'problem',
  ],
  writer: [
    ...COMMON,
    'plan',
    'files',
    'removesTests',
    'changesTests',
    'noBehaviourChange',
    'commands',
    'comments',
    'findings',
    'conflicts',
    'requests',
    'onlyRequests',
    'mayWiden',
    'writesBack',
    'attempt',
    'attempts',
  ],
  material: JUDGED,
  critic: [
    ...JUDGE,
    'rubric',
    'scoresShape',
    'dimensions',
    'coverage',
    'previousReview',
    'requests',
    'corrections',
  ],
  reviewer: [...JUDGE, 'name', 'focus', 'reached'],
  'reviewers/NAME': JUDGED,
  'dev-critic': [...JUDGE, 'checklists', 'rules', 'failures'],
  'factory/ROLE': [...FACTORY, 'context'],
  'factory/context': FACTORY,
} as const;

export const FACTORY_ROLES = [
  'router',
  'recon',
  'clarifier',
  'author',
  'specGate',
  'arbiter',
  'triage',
  'hotfixArbiter',
  'retrospective',
] as const;
export type FactoryRole = (typeof FACTORY_ROLES)[number];

export type TemplateKind = keyof typeof VARIABLES;

export type Values<Kind extends TemplateKind> = Record<
  (typeof VARIABLES)[Kind][number],
  string | number | boolean
>;

/** Undefined for a name that is no prompt of ours. */
export function variablesOf(name: string): readonly string[] | undefined {
  if (FACTORY_ROLES.some((role) => name === `factory/${role}`)) return VARIABLES['factory/ROLE'];
  const kind = name.startsWith('reviewers/') ? 'reviewers/NAME' : name;
  return Object.entries(VARIABLES).find(([known]) => known === kind)?.[1];
}
