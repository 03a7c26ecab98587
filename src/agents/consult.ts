import type { z } from 'zod';
import type { Repository } from '../ports/repository.ts';
import { redactOwn } from '../redaction/redact-all.ts';
import { Blocked } from '../run/step-result.ts';
import type { Context } from '../steps/support/context.ts';
import { worktreeOf } from '../steps/support/subject.ts';
import { callAgent, CAPS } from './agent-call.ts';
import { answerSchemaOf, readAnswer } from './answer.ts';

const ASKS = 3;

export interface Consultation<T> {
  role: string;
  repository: Repository;
  /** What the agent can read. */
  commit: string;
  /** `problem` says why the last answer was unusable. */
  prompt: (problem: string | null) => Promise<string>;
  answer: z.ZodType<T>;
  /** Why a well-formed answer will not do, or null. */
  objection?: (answer: T) => string | null;
  turns?: number;
}

/** Asks an agent that may only read, in a checkout of its own. An unusable answer is asked for again, and never guessed at. */
export async function consultAgent<T>(context: Context, consultation: Consultation<T>): Promise<T> {
  const { role, repository, commit, answer } = consultation;
  const worktree = worktreeOf(repository, context.run, 'read');
  let problem: string | null = null;
  for (let ask = 1; ask <= ASKS; ask++) {
    const prompt: string = await consultation.prompt(problem);
    const { result } = await callAgent(context, {
      role,
      question: prompt,
      async perform(spec, limits) {
        await worktree.checkout(commit);
        await worktree.lend();
        const request = {
          role,
          ticketKey: context.ticket.key,
          prompt: redactOwn(prompt, context.redact),
          worktree: worktree.path,
          access: 'read' as const,
          answerSchema: answerSchemaOf(answer),
          limits: { ...limits, turns: spec.turns ?? consultation.turns ?? limits.turns },
          env: {},
          readable: worktree.readable,
          protectedPaths: { globs: [], unlocked: [] },
        };
        return { result: await context.agent(spec).run(request, context.signal), tree: null };
      },
    }).finally(() => worktree.remove());
    if (result.kind === 'failed' || result.kind === 'unavailable')
      throw new Error(`The ${role} failed: ${result.reason}`);
    if (result.kind === 'capped') {
      problem = `It reached ${CAPS[result.cap]} before it answered.`;
      continue;
    }
    const reading = readAnswer(result.text, answer);
    problem =
      reading.kind === 'broken' ? reading.problem : (consultation.objection?.(reading.answer) ?? null);
    if (reading.kind === 'ok' && problem === null) return reading.answer;
  }
  throw new Blocked(`The ${role} gave no usable answer in ${ASKS} tries. ${problem ?? ''}`);
}
