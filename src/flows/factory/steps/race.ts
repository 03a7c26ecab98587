import { finalJson } from '../../../agents/answer.ts';
import { WriterAnswer } from '../../../agents/role-answers.ts';
import { digest } from '../../../basics/digest.ts';
import { subjectFor } from '../../../branches/commit-owner.ts';
import { checksGate } from '../../../gates/commands/command-gates.ts';
import { guardsGate } from '../../../gates/guards/guards-gate.ts';
import { proofGate } from '../../../gates/proof/proof-gate.ts';
import { redactedDiffOf } from '../../../redaction/redact-outside.ts';
import { repositoryIn, workIn, type Context, type Step } from '../../../steps/support/context.ts';
import { subjectIn, worktreeOf } from '../../../steps/support/subject.ts';
import { runWriter, withoutLitter } from '../../../steps/support/writer.ts';
import { approvedPlan } from '../../staged/approval.ts';
import { STRATEGIES, type Candidate } from '../candidates.ts';
import { handoff } from '../roles.ts';

type Finish = { candidate: Candidate } | { disqualified: string };

/** Three writers, each with its own strategy and worktree. Code weeds out the unfit before any model compares them. */
export const race: Step = {
  async run(context) {
    const { run, slot, config } = context;
    const racers = Object.entries(STRATEGIES).map(async ([name, strategy], index) => {
      const guidance = [...run.guidance, { author: 'triage', body: `Your strategy: ${strategy}` }];
      // No run has a slot this high, so the racers' ports and databases clash with nobody's.
      return runRacer(
        { ...context, run: { ...run, guidance }, slot: slot + (index + 1) * config.concurrency },
        name,
      );
    });
    await Promise.allSettled(racers);
    const finishes = await Promise.all(racers);
    const repository = await repositoryIn(context);
    for (const name of Object.keys(STRATEGIES)) await worktreeOf(repository, run, name).remove();

    const candidates = finishes
      .flatMap((finish) => ('candidate' in finish ? finish.candidate : []))
      .toSorted((a, b) => digest(a.diff).localeCompare(digest(b.diff)));
    const faults = finishes.flatMap((finish) => ('disqualified' in finish ? finish.disqualified : []));
    if (candidates.length === 0) {
      const findings = faults.map((text) => ({ source: 'race', severity: 'blocking' as const, text }));
      return { kind: 'rejected', cause: 'none', reason: 'All three fixes were disqualified.', findings };
    }
    return {
      kind: 'passed',
      trail: [`${candidates.length} of 3 fixes qualified.`, ...faults].join(' '),
      artefacts: [handoff('candidates', candidates)],
    };
  },
};

async function runRacer(context: Context, name: string): Promise<Finish> {
  const { run, ticket } = context;
  const work = workIn(run);
  const { plan } = await approvedPlan(context);
  const repository = await repositoryIn(context);
  const workspace = { repository, worktree: worktreeOf(repository, run, name) };
  const out = (why: string): Finish => ({ disqualified: `The "${name}" fix is out: ${why}` });

  const written = await runWriter(context, workspace, {
    plan,
    start: work.head,
    conflicts: [],
    rivals: Object.keys(STRATEGIES).length - 1,
  });
  if (written.result.kind !== 'answered') return out('its writer reached a ceiling.');
  const { blocked, assumptions } = WriterAnswer.parse(finalJson(written.result.text));
  const tree = await withoutLitter(context, workspace, { plan, start: work.head, tree: written.tree });
  if (blocked !== null || tree === (await repository.treeOf(work.head)))
    return out(blocked ?? 'it changed nothing.');

  const commit = await repository.commit(tree, [work.head], subjectFor(ticket.summary, ticket.key));
  const entered = { ...context, run: { ...run, work: { ...work, head: commit } } };
  const subject = { ...(await subjectIn(entered)), ...workspace };
  for (const gate of [guardsGate, checksGate, proofGate]) {
    const result = await gate.judge(entered, subject);
    if (result.kind === 'passed') continue;
    // Scope and guarded paths can still be put right, or approved, if this fix wins.
    const grave =
      result.kind === 'rejected'
        ? result.findings.filter(({ source }) => source !== 'scope' && source !== 'protected')
        : [];
    if (gate !== guardsGate || grave.length > 0) return out(grave[0]?.text ?? result.reason);
  }
  return {
    candidate: {
      commit,
      assumptions,
      diff: redactedDiffOf(subject.scope.changes, context.redact),
    },
  };
}
