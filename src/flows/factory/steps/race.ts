import { WriterAnswer } from '../../../agents/role-answers.ts';
import { digest } from '../../../basics/digest.ts';
import { finalJson } from '../../../basics/json-in-text.ts';
import { code, shorten } from '../../../basics/markdown.ts';
import { commitFor } from '../../../branches/commit-message.ts';
import { repositoryIn, workIn, worktreeOf } from '../../../branches/context.ts';
import { stopsTheWork } from '../../../gates/gate.ts';
import { judgeInOrder, type NamedVerdict } from '../../../gates/judge.ts';
import { gatesIn } from '../../../gates/table.ts';
import { redactedDiffOf } from '../../../redaction/redact-outside.ts';
import { changed } from '../../../run/run.ts';
import { changeIn, workspaceIn } from '../../../steps/support/change.ts';
import { planInForce, toolsIn, type Context, type Step } from '../../../steps/support/context.ts';
import { runWriter, withoutLitter } from '../../../steps/support/writer.ts';
import { LETTERS, STRATEGIES, type Candidate } from '../candidates.ts';
import { handoff } from '../roles.ts';
import { REASON_CHARACTERS, withState, type Racer } from '../state.ts';

type Finish = { candidate: Candidate } | { fault: string };

/** Three writers, each with its own strategy and worktree. Code disqualifies bad fixes before any model compares them. */
export const race: Step<'flowState'> = {
  async run(context) {
    const { run, slot, config } = context;
    const racers = Object.entries(STRATEGIES).map(async ([name, strategy], index) => {
      // No run has a slot this high, so the racers' ports and databases clash with nobody's.
      const own = { ...context, slot: slot + (index + 1) * config.concurrency };
      return { ...(await runRacer(own, name, strategy)), strategy: name };
    });
    await Promise.allSettled(racers);
    const finishes = await Promise.all(racers);
    const repository = await repositoryIn(context);
    for (const name of Object.keys(STRATEGIES)) await worktreeOf(repository, run, name).remove();

    const candidates = finishes
      .flatMap((finish) => ('candidate' in finish ? finish.candidate : []))
      .toSorted((a, b) => digest(a.diff).localeCompare(digest(b.diff)));
    const results = finishes.map(({ strategy, ...finish }): Racer =>
      'fault' in finish
        ? { strategy, letter: null, fault: shorten(finish.fault, REASON_CHARACTERS) }
        : { strategy, letter: LETTERS[candidates.indexOf(finish.candidate)] ?? null, fault: null },
    );
    const faults = finishes.flatMap((finish) =>
      'fault' in finish ? `The "${finish.strategy}" fix is out: ${finish.fault}` : [],
    );
    const changes = withState({ race: results, winner: null });
    if (candidates.length === 0) {
      const findings = faults.map((text) => ({ source: 'race', severity: 'blocking' as const, text }));
      return {
        kind: 'rejected',
        cause: 'none',
        reason: 'All three fixes were disqualified.',
        findings,
        changes,
      };
    }
    return {
      kind: 'passed',
      trail: [`${candidates.length} of 3 fixes qualified.`, ...faults].join(' '),
      changes,
      artefacts: [handoff('candidates', candidates)],
    };
  },
};

async function runRacer(context: Context, name: string, strategy: string): Promise<Finish> {
  const { run, ticket } = context;
  const work = workIn(run);
  const { plan } = await planInForce(context);
  const repository = await repositoryIn(context);
  const workspace = workspaceIn(repository, run, name);

  const written = await runWriter(context, workspace, {
    plan: { ...plan, approach: `${plan.approach}\n\nYour strategy: ${strategy}` },
    start: work.head,
    conflicts: [],
    rivals: Object.keys(STRATEGIES).length - 1,
  });
  if (written.result.kind !== 'answered') return { fault: 'Its writer reached a ceiling.' };
  const answer = finalJson(written.result.text);
  const { blocked, needsFiles, assumptions } = WriterAnswer.parse(answer);
  const tree = await withoutLitter(context, workspace, { plan, start: work.head, tree: written.tree });
  const lacking = needsFiles.length > 0 ? ` Its writer asked for ${needsFiles.map(code).join(', ')}.` : '';
  if (blocked !== null || tree === (await repository.treeOf(work.head)))
    return { fault: `${blocked ?? 'It changed nothing.'}${lacking}` };

  const commit = await commitFor(context, repository, {
    tree,
    parents: [work.head],
    summary: ticket.summary,
  });
  const entered = { ...context, run: changed(run, { build: { work: { ...work, head: commit } } }) };
  const change = { ...(await changeIn(entered)), worktree: workspace.worktree, editable: [] };
  const { verdicts } = await judgeInOrder(
    gatesIn('race'),
    change,
    toolsIn(context),
    (one) => flawIn(one) !== null,
  );
  const flaw = verdicts.map(flawIn).at(-1);
  if (flaw) return { fault: `${flaw}${lacking}` };
  return {
    candidate: { commit, assumptions, answer, diff: redactedDiffOf(change.diff.changes, context.redact) },
  };
}

/** What disqualifies a fix. Scope and guarded paths can still be put right, or approved, if it wins. */
function flawIn(verdict: NamedVerdict): string | null {
  if (!stopsTheWork(verdict)) return null;
  const findings = verdict.next === 'repair' ? (verdict.findings ?? []) : [];
  const grave = findings.find(({ source }) => source !== 'scope' && source !== 'protected');
  return grave?.text ?? (verdict.name === 'guards' ? null : verdict.reason);
}
