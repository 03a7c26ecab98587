/** The phases of a ticket's progress, as people see them. Each flow has some of them, in its own order. */
export type Phase =
  'Plan' | 'Approval' | 'Code' | 'Tests' | 'Review' | 'Full test suite' | 'Pull request' | 'Parts' | 'Done';

const LABELS: [Phase | null, Record<string, string>][] = [
  [
    'Plan',
    {
      validate: 'checking the ticket',
      revalidate: 'checking the ticket',
      plan: 'planning',
      classify: 'choosing the kind of work',
      awaitAnswer: 'waiting for an answer',
      dispatch: 'starting the work',
      recon: 'reading the code',
      clarify: 'finding open questions',
      author: 'writing the specification',
      lastDraft: 'last draft of the specification',
      specGate: 'reviewing the specification',
      lastSpecGate: 'last review of the specification',
      arbitrate: 'settling a disagreement',
      plannedAssumptions: "counting the plan's assumptions",
      testClaim: 'checking that no behaviour changes',
      triage: 'finding the cause',
    },
  ],
  [
    'Approval',
    {
      awaitApproval: 'plan approval',
      approve: 'checking the approval',
      reapprove: 'checking the approval',
      checkApproval: 'checking the approval',
      checkAnswer: 'checking the approval',
      present: 'approval of the finished work',
    },
  ],
  [
    'Code',
    {
      cut: 'creating the branch',
      resume: 'updating the branch',
      sync: 'updating the branch',
      checkBase: 'testing the base branch',
      beforeRace: 'testing the base branch',
      awaitBase: 'waiting for the base branch',
      implement: 'writing the code',
      race: 'writing three fixes',
      pick: 'choosing the best fix',
      untouchedTests: 'checking that no test changed',
      retrospective: 'writing the retrospective',
      writeRetrospective: 'writing the retrospective',
      assumptions: 'counting the assumptions',
      countAssumptions: 'counting the assumptions',
      format: 'formatting',
      writeBack: 'updating the knowledge base',
    },
  ],
  [
    'Tests',
    {
      guards: 'guards',
      haltingGuards: 'guards',
      learned: 'learned guards',
      knowledge: 'knowledge base',
      checks: 'build, lint and tests',
      oldTests: 'old tests on the new code',
      proof: 'new tests on the old code',
      mutants: 'mutants',
      coverage: 'coverage',
    },
  ],
  ['Review', { devCritic: 'dev critic', critic: 'critic', panel: 'review panel', fullPanel: 'review panel' }],
  ['Full test suite', { suite: 'full test suite' }],
  [
    'Pull request',
    {
      land: 'pushing the work',
      landReleased: 'pushing the work',
      publish: 'opening the pull request',
      lateRetrospective: 'attaching the retrospective',
      audit: 'recording the run',
      follow: 'following the pull request',
      consider: "reading a reviewer's question",
      answer: 'answering a reviewer',
    },
  ],
  [
    'Parts',
    {
      file: 'filing the parts',
      fileParts: 'filing the parts',
      start: 'starting the parts',
      startParts: 'starting the parts',
      followParts: 'following the parts',
      tested: 'following the parts',
      reviewed: 'following the parts',
    },
  ],
  ['Done', { finish: 'closing the ticket', finishSplit: 'closing the ticket' }],
  [
    null,
    {
      awaitBlockers: 'checking for blocking tickets',
      prepare: 'installing and testing the base branch',
      grade: 'reviewing on request',
      putAway: 'cleaning up',
      stopParts: 'stopping the parts',
      escalate: 'stopping',
      escalateUnpushed: 'stopping',
      escalated: 'stopped',
      awaitPerson: 'stopped',
    },
  ],
];

/** What people are told for the name of a stage, a step or a gate. One that is not listed keeps its name. */
export function stepWords(name: string): { phase: Phase | null; label: string } {
  const [phase = null, labels] = LABELS.find(([, known]) => Object.hasOwn(known, name)) ?? [];
  return { phase, label: labels?.[name] ?? name };
}

/** `specGate` is "spec gate", and `reviewer:security` is "security reviewer". */
export function roleWords(role: string): string {
  return role
    .replace(/^reviewer:(.*)/, '$1 reviewer')
    .replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}
