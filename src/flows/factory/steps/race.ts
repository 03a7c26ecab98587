import { WriterAnswer } from '../../../agents/role-answers.ts';
import { digest } from '../../../basics/digest.ts';
import { finalJson } from '../../../basics/json-in-text.ts';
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
import { STRATEGIES, type Candidate } from '../candidates.ts';
import { handoff } from '../roles.ts';

type Finish = { candidate: Candidate } | { disqualified: string };

/** Three writers, each with its own strategy and worktree. Code weeds out the unfit before any model compares them. */
export const race: Step = {
  async run(context) {
    const { run, slot, config } = context;
    const racers = Object.entries(STRATEGIES).map(async ([name, strategy], index) => {
      const guidance = [...run.planning.guidance, { author: 'triage', body: `Your strategy: ${strategy}` }];
      // No run has a slot this high, so the racers' ports and databases clash with nobody's.
      return runRacer(
        {
          ...context,
          run: changed(run, { planning: { guidance } }),
          slot: slot + (index + 1) * config.concurrency,
        },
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
  const { plan } = await planInForce(context);
  const repository = await repositoryIn(context);
  const workspace = workspaceIn(repository, run, name);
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
  if (flaw) return out(flaw);
  return { candidate: { commit, assumptions, diff: redactedDiffOf(change.diff.changes, context.redact) } };
}

/** What disqualifies a fix. Scope and guarded paths can still be put right, or approved, if it wins. */
function flawIn(verdict: NamedVerdict): string | null {
  if (!stopsTheWork(verdict)) return null;
  const findings = verdict.next === 'repair' ? (verdict.findings ?? []) : [];
  const grave = findings.find(({ source }) => source !== 'scope' && source !== 'protected');
  return grave?.text ?? (verdict.name === 'guards' ? null : verdict.reason);
}
