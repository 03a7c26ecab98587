import { callAgent, readOnlyRequest } from '../../agents/agent-call.ts';
import { bullets, paragraphs } from '../../basics/markdown.ts';
import { NamedLocks } from '../../basics/named-locks.ts';
import { conventionsAt } from '../../knowledge/conventions.ts';
import { redactMessage } from '../../redaction/redact-outside.ts';
import type { Change } from '../change.ts';
import { describeTest, notesOn } from '../proof/shown.ts';
import type { Tools } from '../tools.ts';
import { redactBrief } from './brief.ts';
import type { Ask, Material } from './review.ts';

const TESTS_SHOWN = 12;
/** A command that passed ends with its summary, and what comes before is seldom about the change. */
const PASSING_LINES = 20;

/** What every judge is shown. It holds nothing that the writer said. */
export async function materialFor(change: Change, { redact, learned }: Tools): Promise<Material> {
  const { ticket, found } = change;
  const { key, summary, description } = ticket;
  const paths = change.diff.changes.map(({ path }) => path);
  const conventions = await conventionsAt(change.repository, change.base, {
    ticket,
    learned,
    audience: 'judge',
    paths,
  });
  return {
    ticket: { key, summary, description },
    background: (await change.brief()).texts,
    requests: change.requests,
    plan: change.planText,
    criteria: change.criteria,
    corrections: change.corrections,
    changes: change.diff.changes,
    commits: change.diff.commits.map(({ id, subject: text, author, byWriter }) => ({
      id,
      subject: byWriter ? text : redactMessage(text, redact, ticket.keys),
      author: byWriter ? author : redact(author),
      byPerson: !byWriter,
    })),
    gates: found.evidence.map(({ gate, result, output }) => ({
      name: gate === 'red' ? 'proof that the new tests fail without the change' : gate,
      passed: (result === 'failed') === (gate === 'red'),
      output: paragraphs(
        result === 'flaky' && 'Flaky: failed once, then passed.',
        gate === 'red' && bullets(found.tested.proving.slice(0, TESTS_SHOWN).map(describeTest)),
        result === 'passed' ? output.trimEnd().split('\n').slice(-PASSING_LINES).join('\n') : output,
      ),
    })),
    notes: [...found.notes, ...notesOn(found.tested)],
    conventions: conventions.texts,
    previous: null,
    coverage: found.coverage,
    mutants: found.tested.mutants,
  };
}

/** Asks judges about the change. An answer given while the tree was changed is void. Several may be asked at once. */
export function askerFor(change: Change, { agents }: Tools): Ask {
  const { worktree, head, tree } = change;
  const { signal } = agents;
  const locks = new NamedLocks();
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
    const brief = redactBrief(unredacted, agents.redact);
    const { result } = await callAgent(agents, {
      role: brief.role,
      question: [head, brief],
      async perform(agent, limits) {
        await locks.take('tree', signal, prepare);
        const spoilingsBefore = spoilings;
        const request = readOnlyRequest(agents, worktree, limits, await change.brief());
        const answer = await agents.judge({ agent, brief, request }, signal);
        if (!signal.aborted) await locks.take('tree', signal, inspect);
        if (spoilings === spoilingsBefore) return { result: answer, tree: null };
        const reason = 'The code was changed during the review, which voids it.';
        return { result: { ...answer, kind: 'failed', reason }, tree: null };
      },
    });
    return result;
  };
}
