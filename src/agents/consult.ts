import type { z } from 'zod';
import { Blocked } from '../basics/errors.ts';
import type { TicketBrief } from '../ports/brief.ts';
import type { Worktree } from '../ports/repository.ts';
import { redactOwn } from '../redaction/redact-all.ts';
import { callAgent, CAPS, readOnlyRequest, type Agents } from './agent-call.ts';
import { answerSchemaOf, askUntilUsable, broken, readAnswer, TRIES } from './answer.ts';

export class NoUsableAnswer extends Blocked {}

export interface Consultation<T> {
  role: string;
  /** It is removed after each call, unless it `isKept`. The next checkout then undoes whatever the agent did. */
  worktree: Worktree;
  isKept?: boolean;
  /** What the agent can read. */
  commit: string;
  /** `problem` says why the last answer was unusable. */
  prompt: (problem: string | null) => Promise<string>;
  brief: Pick<TicketBrief, 'attachments' | 'checkouts'>;
  answer: z.ZodType<T>;
  /** Why a well-formed answer will not do, or null. */
  objection?: (answer: T) => string | null;
  turns?: number;
}

/** Asks an agent that may only read, in a checkout of its own. */
export async function consultAgent<T>(agents: Agents, consultation: Consultation<T>): Promise<T> {
  const { role, worktree, commit, answer } = consultation;
  const last = await askUntilUsable<T>(async (problem) => {
    const prompt = await consultation.prompt(problem);
    const { result } = await callAgent(agents, {
      role,
      question: prompt,
      async perform(spec, limits) {
        await worktree.checkout(commit);
        // Files that a read-only agent leaves behind must not count as edits.
        await worktree.lend('command');
        const turns = spec.turns ?? consultation.turns ?? limits.turns;
        const request = {
          ...readOnlyRequest(agents, worktree, { ...limits, turns }, consultation.brief),
          role,
          prompt: redactOwn(prompt, agents.redact),
          answerSchema: answerSchemaOf(answer),
        };
        return { result: await agents.agent(spec).run(request, agents.signal), tree: null };
      },
    }).finally(() => (consultation.isKept ? undefined : worktree.remove()));
    if (result.kind === 'failed' || result.kind === 'unavailable')
      throw new Error(`The ${role} failed: ${result.reason}`);
    if (result.kind === 'capped') return broken(`It reached ${CAPS[result.cap]} before it answered.`);
    const reading = readAnswer(result.text, answer);
    const objection = reading.kind === 'ok' && consultation.objection?.(reading.answer);
    return objection ? broken(objection) : reading;
  });
  if (last.kind === 'ok') return last.answer;
  throw new NoUsableAnswer(`The ${role} gave no usable answer in ${TRIES} tries. ${last.problem}`);
}
