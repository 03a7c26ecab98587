import { enter } from '../flow.ts';
import { hasPlanInForce, withTrail, type Run, type Signal } from '../run.ts';
import { freshAttempts, isAboutToBuild, nextRound } from './grants.ts';
import { reply, type Instruction } from './reply.ts';
import { flowOf } from './rules.ts';

export function withSignal({ run, comment }: Instruction, kind: Signal['kind'], text: string): Run {
  const signal = { kind, text, author: comment.author.name, commit: run.work?.head ?? null, at: comment.at };
  return { ...run, signals: [...run.signals, signal] };
}

/** Fresh attempts and another budget. Guidance, if there is any, goes to the writer and is recorded. */
export function retry(instruction: Instruction, guidance: string, kind: Signal['kind'] = 'rejection'): Run {
  const { run, comment, rules } = instruction;
  const flow = flowOf(rules, run);
  const { entries } = flow;
  const author = comment.author.name;
  // Sending the work back takes back its approval, even if the writer then leaves it as it is.
  const { release: _withdrawn, ...passes } = run.passes;
  const granted = { ...run, budgetFrom: run.spend.usd, ...(guidance !== '' && { passes }) };
  if (!hasPlanInForce(run)) {
    const replanned = enter(
      freshAttempts(withTrail(granted, `${author} asked for another try.`)),
      entries.replan,
    );
    return reply({ ...instruction, run: replanned }, 'Going back to the plan.');
  }
  const next =
    guidance === ''
      ? withTrail(granted, `${author} granted fresh attempts.`)
      : {
          ...withTrail(
            withSignal({ ...instruction, run: granted }, kind, guidance),
            `${author} sent it back: ${guidance.slice(0, 200)}`,
          ),
          needsWriter: true,
          guidance: [...run.guidance, { author, body: guidance }],
        };
  const withdraws = guidance !== '' && run.request?.kind === 'release' && run.request.answer !== null;
  if (isAboutToBuild(flow, run) && !withdraws) {
    const resumed = enter({ ...freshAttempts(next), request: run.request }, run.stage ?? entries.retry);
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
  const { run } = instruction;
  const wrong = run.assumptions[(number ?? 0) - 1];
  if (!wrong || answer === '') {
    return reply(
      instruction,
      'To overrule an assumption, give its number and the right answer: `@agent assume 1 ANSWER`.',
    );
  }
  const corrected = {
    ...run,
    assumptions: run.assumptions.map((item) => (item === wrong ? { ...item, default: answer } : item)),
    factory: { ...run.factory, accepted: [...run.factory.accepted, wrong.question] },
  };
  return retry(
    { ...instruction, run: corrected },
    `${wrong.question} The answer is "${answer}", not "${wrong.default}".`,
    'assumption',
  );
}
