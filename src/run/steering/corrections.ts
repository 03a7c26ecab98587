import { enter } from '../flow.ts';
import type { Signal } from '../parts/history.ts';
import type { Guidance } from '../parts/planning.ts';
import { changed, hasPlanInForce, withTrail, type Run } from '../run.ts';
import { unjudged } from '../step-changes.ts';
import { adviceOn, takenAsGuidance } from './advice.ts';
import { freshAttempts, isAboutToBuild, nextRound } from './grants.ts';
import { reply, type Instruction } from './reply.ts';
import { flowOf } from './rules.ts';

export function withSignal({ run, comment }: Instruction, kind: Signal['kind'], text: string): Run {
  const signal = {
    kind,
    text,
    author: comment.author.name,
    commit: run.build.work?.head ?? null,
    at: comment.at,
  };
  return changed(run, { history: { signals: [...run.history.signals, signal] } });
}

/** Fresh attempts and another budget. Guidance, and advice given since the last round, corrects the plan. */
export function retry(instruction: Instruction, guidance: string, overrules?: Guidance['overrules']): Run {
  const { run, comment, ticket, rules } = instruction;
  const flow = flowOf(rules, run);
  const { entries, approval } = flow;
  const sendsBack = guidance !== '' || adviceOn(run, ticket).some(({ at }) => at <= comment.at);
  const author = comment.author.name;
  const granted = changed(run, {
    budget: { budgetFrom: run.budget.spend.usd },
    planning: { said: null },
    // Work that is sent back is judged and approved afresh, even if the writer then leaves it as it is.
    review: sendsBack ? unjudged(run) : {},
  });
  const given = guidance === '' ? [] : [{ author, body: guidance, ...(overrules && { overrules }) }];
  if (!hasPlanInForce(run)) {
    // Where a person approves the next plan, that settles it. Elsewhere these words must outrank that plan too.
    const kept = { guidance: [...run.planning.guidance, ...(approval.pass === undefined ? [] : given)] };
    const replanned = enter(
      freshAttempts(withTrail(changed(granted, { planning: kept }), `${author} asked for another try.`)),
      entries.replan,
    );
    return reply({ ...instruction, run: replanned }, 'Going back to the plan.');
  }
  const noted =
    guidance === ''
      ? withTrail(granted, `${author} granted fresh attempts.`)
      : withTrail(
          withSignal({ ...instruction, run: granted }, overrules ? 'assumption' : 'rejection', guidance),
          `${author} sent it back: ${guidance.slice(0, 200)}`,
        );
  const advised = takenAsGuidance(run, ticket, comment.at, rules.approvers);
  const next = changed(noted, {
    planning: { ...advised, guidance: [...advised.guidance, ...given] },
    build: sendsBack ? { needsWriter: true } : {},
  });
  const { request } = run.decisions;
  const withdraws =
    sendsBack && request !== null && request.kind === approval.pass && request.answer !== null;
  if (isAboutToBuild(flow, run) && !withdraws) {
    const resumed = enter(
      changed(freshAttempts(next), { decisions: { request } }),
      run.position.stage ?? entries.retry,
    );
    return reply(
      { ...instruction, run: resumed },
      'The work goes on from where it is, with fresh attempts and a fresh budget.',
    );
  }
  return reply(
    { ...instruction, run: enter(nextRound(next), entries.retry) },
    `Trying again, with fresh attempts and a fresh budget.${withdraws ? ' This takes back the approval, and you will be asked again.' : ''}`,
  );
}

export function reject(instruction: Instruction, reason: string): Run {
  if (reason !== '') return retry(instruction, reason);
  return reply(instruction, 'A rejection needs a reason, which goes to the writer: `@agent reject REASON`.');
}

export function assume(instruction: Instruction, number: number | null, answer: string): Run {
  const { run, rules } = instruction;
  // The plan that waits has its assumptions, and not yet the run, so this is a comment for the planner.
  const awaitsPlan = !hasPlanInForce(run) && flowOf(rules, run).approval.pass === undefined;
  if (awaitsPlan && number !== null && answer !== '') return retry(instruction, answer);
  const wrong = run.build.assumptions[(number ?? 0) - 1];
  if (!wrong || answer === '') {
    return reply(
      instruction,
      'To overrule an assumption, give its id and the right answer: `@agent assume A1 ANSWER`.',
    );
  }
  const corrected = changed(run, {
    ...flowOf(rules, run).approval.answered?.(run, wrong.question),
    build: {
      assumptions: run.build.assumptions.map((item) =>
        item === wrong ? { ...item, default: answer } : item,
      ),
    },
  });
  return retry(
    { ...instruction, run: corrected },
    `${wrong.question} The answer is "${answer}", not "${wrong.default}".`,
    { question: wrong.question, answer },
  );
}
