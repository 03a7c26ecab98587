import { Blocked } from '../basics/errors.ts';
import { code, paragraphs, section } from '../basics/markdown.ts';
import {
  branchNames,
  currentTips,
  mergeInto,
  movedTo,
  withLaneLock,
  type Tips,
} from '../branches/branches.ts';
import { upgradedVerdicts } from '../branches/carried-verdicts.ts';
import { conflictRejection } from '../branches/conflicts.ts';
import { forgeIn, laneIn, mayPush, repositoryIn, workIn } from '../branches/context.ts';
import { diffOfWork, requireCommits } from '../branches/own-diff.ts';
import { closureStop } from '../branches/pull-requests.ts';
import { requireSoundLane } from '../branches/rewritten-base.ts';
import type { TicketDiff } from '../branches/ticket-diff.ts';
import { transplant } from '../branches/transplant.ts';
import { failureIn, findingFor, withEvidence } from '../gates/commands/evidence.ts';
import { passesToLand } from '../gates/table.ts';
import type { Repository } from '../ports/repository.ts';
import { redactMessage } from '../redaction/redact-outside.ts';
import { gateLines, gateResultsOf } from '../reports/gates.ts';
import type { Work } from '../run/parts/build.ts';
import type { Run } from '../run/run.ts';
import { afterChanges } from '../run/step-changes.ts';
import type { StepResult } from '../run/step-result.ts';
import { workspaceIn } from './support/change.ts';
import { sayOnce, toolsIn, type Context, type Step } from './support/context.ts';

const TRIES = 5;

type LandPart = 'build' | 'review' | 'release' | 'history' | 'carried';
type Landed = StepResult<LandPart>;

/** Merges the lane branch in, tests exactly that tree, and pushes it, provided that each required pass is still valid. */
export const land: Step<LandPart> = {
  async run(context) {
    const repository = await repositoryIn(context);
    if (!mayPush(context, repository)) return keepLocal(context, repository);
    return withLaneLock(context, repository, branchNames(context).laneBranch, async () => {
      for (let tries = 0; tries < TRIES; tries++) {
        const result = await tryToLand(context, repository);
        if (result) return result;
      }
      throw new Error(`The lane branch or the base moved during each of ${TRIES} tries to land.`);
    });
  },
};

function keepLocal({ run, ticket }: Context, { clonePath }: Repository): StepResult {
  const { branch, head } = workIn(run);
  const body = paragraphs(
    `**The work is committed. Nothing was pushed.** To take it, run this in your checkout:`,
    code(`git fetch '${clonePath}' ${branch}:${branch}`),
    section('**Gates**', gateLines(gateResultsOf(run))),
  );
  return {
    kind: 'waiting',
    reason: `Committed on ${branch}, and not pushed.`,
    deliveries: sayOnce(ticket, `committed-${head}`, body),
  };
}

/** Null when what it lands on changed meanwhile. */
async function tryToLand(context: Context, repository: Repository): Promise<Landed | null> {
  const judged = workIn(context.run);
  const tips = await currentTips(context, repository, judged);
  const closed = closureStop(context.run, tips.pullRequest);
  if (closed) return closed;
  await requireSoundLane(context, repository, judged.laneBranch, tips);

  const moved = await transplant(context, repository, judged, tips);
  const run = afterChanges(context.run, moved);
  const current = moved.build.work;
  const finish = async (work: Work, result: Landed): Promise<Landed> => {
    await repository.setTip(work.branch, work.head);
    const release = { ...moved.release, ...result.changes?.release };
    return { ...result, changes: { ...moved, ...result.changes, build: { ...moved.build, work }, release } };
  };
  if (moved.build.needsWriter) {
    const reason = 'The work no longer applies to what it lands on, so it is written again.';
    return finish(current, { kind: 'rejected', cause: 'conflict', reason, findings: run.build.findings });
  }
  const landedAlready = tips.lane !== null && (await repository.contains(tips.lane, current.head));
  const other = { commit: tips.lane ?? current.head, name: judged.laneBranch };
  const merged = landedAlready
    ? { commit: current.head }
    : await mergeInto(context, repository, current.head, other);
  if ('conflicts' in merged) {
    const conflict = { head: current.head, other, files: merged.conflicts };
    return finish({ ...current, merging: tips.lane }, await conflictRejection(context, repository, conflict));
  }

  const work = landedAlready ? current : await movedTo(repository, current, merged.commit, tips);
  const diff = requireCommits(run.key, await diffOfWork({ ...context, run }, repository, work));
  const [stray] = diff.strays;
  if (stray) {
    throw new Blocked(
      `${work.branch} holds another ticket's commit, which no review here covers: ${stray.id.slice(0, 8)} ${code(redactMessage(stray.subject, context.redact, []))}. Land that ticket first.`,
    );
  }
  const { passes, gateResults } = await upgradedVerdicts(run, repository, diff);
  const gates = passesToLand(context.flow);
  if (gates.some((gate) => passes[gate] !== diff.fingerprint)) {
    const reason = 'What would land is not the work that the gates judged, so it is judged again.';
    return finish(work, { kind: 'rejected', cause: 'changed', reason, findings: [] });
  }

  const workspace = { ...workspaceIn(repository, context.run), base: tips.base };
  const ran = await toolsIn(context).commands.run(workspace, work.head, [
    'build',
    'lint',
    'test',
    'coverage',
    'scan',
  ]);
  const changes = { review: { evidence: withEvidence(run.review.evidence, ran) } };
  const failure = failureIn(ran);
  if (failure) {
    const reason = `The ${failure.gate} command fails once ${work.laneBranch} is merged in.`;
    return finish(work, {
      kind: 'rejected',
      cause: 'findings',
      reason,
      findings: [findingFor(failure)],
      tree: failure.tree,
      changes,
    });
  }

  if (!landedAlready) {
    if (await isOutOfDate(context, repository, work, tips)) return null;
    await context.confirm();
    if ((await repository.push(work.head, work.laneBranch, tips.lane)) === 'overtaken') return null;
  }
  const landing = { ...landingOf(run, work, diff), gates, results: gateResults, at: context.clock.now() };
  return finish(
    { ...work, laneTip: work.head },
    { kind: 'passed', trail: `Landed on ${work.laneBranch}.`, changes: { ...changes, release: { landing } } },
  );
}

/** The commands take long. Meanwhile a merge of the pull request would strand our commits, and the base may be force-pushed. */
async function isOutOfDate(
  context: Context,
  repository: Repository,
  work: Work,
  tips: Tips,
): Promise<boolean> {
  const open = tips.pullRequest?.state === 'open' ? tips.pullRequest : null;
  if (open && (await forgeIn(context, repository).pullRequest(open.number)).state !== 'open') return true;
  const { base } = laneIn(context);
  if ((await repository.peek([base], 0)).get(base) === tips.base) return false;
  const current = (await repository.fetch([base])).get(base);
  return current === undefined || !(await repository.contains(current, work.forkedAt ?? tips.base));
}

function landingOf(
  { release: { landing } }: Run,
  { head, forkedAt }: Work,
  diff: TicketDiff,
): Pick<NonNullable<Run['release']['landing']>, 'commit' | 'forkedAt' | 'files' | 'cleared'> {
  const files = new Set(diff.changes.flatMap(({ path, oldPath }) => [path, oldPath]));
  const cleared = new Set([...(landing?.cleared ?? []), ...diff.covered]);
  return { commit: head, ...(forkedAt && { forkedAt }), files: [...files], cleared: [...cleared] };
}
