import * as z from 'zod';
import type { ApprovalRules } from '../../run/flow.ts';
import type { Run } from '../../run/run.ts';
import { answerRequest } from '../../run/steering/grants.ts';
import { stateOf, withState } from './state.ts';

/** The items of each are the commit, the paths, and the assumptions' questions. */
export const RequestKind = z.enum(['release', 'paths', 'assumptions']);

const LABELS = {
  release: 'Approve the release',
  paths: 'Allow the guarded paths',
  assumptions: 'Accept the assumptions',
};

const NOTHING_TO_APPROVE =
  '**There is nothing to approve yet.** A comment will ask you once the work is built and reviewed.';

/** A person approves whatever the run has asked them about. */
export const APPROVAL: ApprovalRules = {
  pass: 'release',
  stopMarker: /^(stop|ask-paths|ask-assumptions)-/,
  claim(flow, run, act, { name, isApprover }) {
    if (!isApprover) return `**Nothing is approved:** ${name} is not an approver.`;
    return answerRequest(flow, run, act) ?? NOTHING_TO_APPROVE;
  },
  due: (_flow, { decisions: { request } }) =>
    request?.answer === null ? { id: request.marker, label: LABELS[RequestKind.parse(request.kind)] } : null,
  answered: (run, question) => withState({ accepted: [...stateOf(run).accepted, question] }),
};

/** What an early stop asks of a person, if it asks anything. */
export function questionAtStop({ decisions: { request } }: Run): { marker: string; waysOut: string } | null {
  if (request === null || request.kind === 'release') return null;
  const waysOut =
    request.kind === 'paths'
      ? 'To allow that, comment `@agent approve`. To have it done another way, comment `@agent reject REASON`.'
      : 'To go on with them, comment `@agent approve`. To overrule one, comment `@agent assume ID ANSWER`.';
  return { marker: request.marker, waysOut };
}
