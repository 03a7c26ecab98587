import { enter } from '../flow.ts';
import type { Signal } from '../parts/history.ts';
import { changed, hasPlanInForce, withTrail, type Run } from '../run.ts';
import { adviceOn, takenIn } from './advice.ts';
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

/** Fresh attempts and another budget. Guidance, and advice given since the last round, goes to the writer. */
export function retry(instruction: Instruction, guidance: string, kind: Signal['kind'] = 'rejection'): Run {
  const { run, comment, ticket, rules } = instruction;
  const flow = flowOf(rules, run);
  const { entries, approval } = flow;
  const sendsBack = guidance !== '' || adviceOn(run, ticket).some(({ at }) => at <= comment.at);
  const author = comment.author.name;
  // Sending the work back takes back its approval, even if the writer then leaves it as it is.
  const passes = Object.entries(run.review.passes).filter(([gate]) => !sendsBack || gate !== approval.pass);
  const granted = changed(run, {
    budget: { budgetFrom: run.budget.spend.usd },
    planning: { said: null },
    review: { passes: Object.fromEntries(passes) },
  });
  if (!hasPlanInForce(run)) {
    const replanned = enter(
      freshAttempts(withTrail(granted, `${author} asked for another try.`)),
      entries.replan,
    );
    return reply({ ...instruction, run: replanned }, 'Going back to the plan.');
  }
  const guided =
    guidance === ''
      ? withTrail(granted, `${author} granted fresh attempts.`)
      : changed(
          withTrail(
            withSignal({ ...instruction, run: granted }, kind, guidance),
            `${author} sent it back: ${guidance.slice(0, 200)}`,
          ),
          { planning: { guidance: [...run.planning.guidance, { author, body: guidance }] } },
        );
  const next = changed(guided, {
    planning: takenIn(run, ticket, comment.at),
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
  const wrong = run.build.assumptions[(number ?? 0) - 1];
  if (!wrong || answer === '') {
    return reply(
      instruction,
      'To overrule an assumption, give its number and the right answer: `@agent assume 1 ANSWER`.',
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
    'assumption',
  );
}
