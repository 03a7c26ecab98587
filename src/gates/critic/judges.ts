import { callAgent } from '../../agents/agent-call.ts';
import { NamedLocks } from '../../basics/named-locks.ts';
import { conventionsAt } from '../../knowledge/conventions.ts';
import { redactMessage } from '../../redaction/redact-outside.ts';
import type { Context } from '../../steps/support/context.ts';
import type { Subject } from '../../steps/support/subject.ts';
import { redactBrief } from './brief.ts';
import type { Ask, Material } from './review.ts';

/** What every judge is shown. It holds nothing that the writer said. */
export async function materialFor(context: Context, subject: Subject): Promise<Material> {
  const { ticket, run, redact } = context;
  const { key, summary, description } = ticket;
  return {
    ticket: { key, summary, description },
    plan: subject.planText,
    criteria: subject.criteria,
    changes: subject.scope.changes,
    commits: subject.scope.commits.map(({ id, subject: text, author, byWriter }) => ({
      id,
      subject: byWriter ? text : redactMessage(text, redact, run.keys),
      author: byWriter ? author : redact(author),
      byPerson: !byWriter,
    })),
    gates: run.evidence.map(({ gate, result, output }) => ({
      name: gate === 'red' ? 'proof that the new tests fail without the change' : gate,
      passed: (result === 'failed') === (gate === 'red'),
      output: result === 'flaky' ? `Flaky: failed once, then passed.\n${output}` : output,
    })),
    notes: run.notes,
    conventions: await conventionsAt(subject.repository, subject.base, {
      context,
      audience: 'judge',
      paths: subject.scope.changes.map(({ path }) => path),
    }),
    previous: null,
    coverage: run.coverage,
  };
}

/** Asks judges about the subject. An answer given while the tree was changed is void. Several may be asked at once. */
export function askerFor(context: Context, { worktree, head, tree }: Subject): Ask {
  const { signal, ticket } = context;
  const turns = new NamedLocks();
  let prepared = false;
  let spoilings = 0;
  const prepare = async (): Promise<void> => {
    if (prepared) return;
    await worktree.checkout(head);
    await worktree.lend();
    prepared = true;
  };
  const inspect = async (): Promise<void> => {
    if (prepared && (await worktree.snapshot()) === tree) return;
    spoilings++;
    prepared = false;
    await prepare();
  };

  return async (unredacted) => {
    const brief = redactBrief(unredacted, context.redact);
    const { result } = await callAgent(context, {
      role: brief.role,
      question: [head, brief],
      async perform(agent, limits) {
        await turns.take('tree', signal, prepare);
        const spoilingsBefore = spoilings;
        const request = {
          ticketKey: ticket.key,
          worktree: worktree.path,
          access: 'read' as const,
          limits,
          env: {},
          readable: worktree.readable,
          protectedPaths: { globs: [], unlocked: [] },
        };
        const answer = await context.judge({ agent, brief, request }, signal);
        if (!signal.aborted) await turns.take('tree', signal, inspect);
        if (spoilings === spoilingsBefore) return { result: answer, tree: null };
        const reason = 'The code was changed during the review, which voids it.';
        return { result: { ...answer, kind: 'failed', reason }, tree: null };
      },
    });
    return result;
  };
}
