import type { StepTable } from '../../steps/support/context.ts';

export const STAGED_STEPS: StepTable = {
  plan: async () => (await import('./steps/plan.ts')).plan,
  awaitApproval: async () => (await import('./steps/await-approval.ts')).awaitApproval,
  checkApproval: async () => (await import('./steps/check-approval.ts')).checkApproval,
};
