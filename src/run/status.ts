import * as z from 'zod';

export const Status = z.enum([
  'readyForPlanning',
  'inPlanning',
  'planApproved',
  'inDevelopment',
  'inTesting',
  'codeReview',
  'escalated',
  'done',
]);
export type Status = z.infer<typeof Status>;

export const DEFAULT_STATUS_NAMES: Readonly<Record<Status, string>> = {
  readyForPlanning: 'READY FOR PLANNING',
  inPlanning: 'IN PLANNING',
  planApproved: 'PLAN APPROVED',
  inDevelopment: 'IN DEVELOPMENT',
  inTesting: 'IN TESTING',
  codeReview: 'CODE REVIEW',
  escalated: 'ESCALATED',
  done: 'DONE',
};
