import { WriterAnswer } from '../agents/role-answers.ts';
import { finalJson } from '../basics/json-in-text.ts';
import { code, oneLine, shorten } from '../basics/markdown.ts';
import { pathsOf } from '../basics/paths.ts';
import { movedTo } from '../branches/branches.ts';
import { repositoryIn, workIn } from '../branches/context.ts';
import { diffOfWork } from '../branches/own-diff.ts';
import { withReplies } from '../conversation/requests.ts';
import { LESSONS, withLessons } from '../knowledge/writers-lessons.ts';
import type { Repository } from '../ports/repository.ts';
import type { Work } from '../run/parts/build.ts';
import type { ReviewRequest } from '../run/parts/release.ts';
import { openRequests } from '../run/requests.ts';
import { changed } from '../run/run.ts';
import { withoutMentions } from '../run/steering/read-command.ts';
import { unjudged } from '../run/step-changes.ts';
import { workspaceIn } from './support/change.ts';
import { planInForce, type Step } from './support/context.ts';
import { mayWiden, widenedBy } from './support/widening.ts';
import { commitWritersTree } from './support/writer-commit.ts';
import { outcomeOf, type Written } from './support/writer-outcome.ts';
import { runWriter, withoutLitter } from './support/writer.ts';

/** The writer edits, and the daemon commits. With nothing to write or repair, the work goes straight to the gates. */
export const implement: Step<Written | 'review'> = {
  async run(context) {
    const { run } = context;
    const work = workIn(run);
    const { plan } = await planInForce(context);
    const repository = await repositoryIn(context);
    const workspace = workspaceIn(repository, run);
    const merge = work.merging === null ? null : await repository.merge(work.head, work.merging);
    const conflicts = merge?.conflicts ?? [];
    if (!run.build.needsWriter && conflicts.length === 0 && (await diffOfWork(context, repository, work)))
      return { kind: 'passed' };

    const start =
      merge && conflicts.length > 0 ? await repository.scratch(merge.tree, [work.head]) : work.head;
    const written = await runWriter(context, workspace, { plan, start, conflicts });
    const { editedSubmodules } = await workspace.worktree.state();
    const tree = await withoutLitter(context, workspace, { plan, start, tree: written.tree });
    const unresolved = await withMarkers(repository, tree, conflicts);
    if (unresolved.length > 0) {
      await workspace.worktree.checkout(work.head);
      const reason = `The writer did not resolve the conflicts in ${unresolved.map(code).join(', ')}.`;
      const build = { work: { ...work, merging: null }, needsWriter: false };
      return { kind: 'blocked', reason, changes: { build } };
    }

    const message = written.result.kind === 'answered' ? written.result.text : '';
    const json = written.result.kind === 'answered' ? finalJson(message) : null;
    const answer = WriterAnswer.parse(json);
    const requests = withReplies(run.release.requests, answer.replies, json === null ? message : '');
    const summary =
      run.release.landing === null && requests.length === 0 ? undefined : reworkSummary(answer, requests);
    const head = await commitWritersTree(context, repository, { work, tree, conflicts, summary });
    await repository.setTip(work.branch, head);
    await workspace.worktree.checkout(head);
    const moved =
      conflicts.length === 0 ? { ...work, head } : await afterMerge(repository, { ...work, head }, conflicts);
    const edited = mayWiden(context) ? (await repository.changes(work.head, head)).flatMap(pathsOf) : [];
    const widened = await widenedBy(context, plan, [...(merge ? [] : edited), ...answer.needsFiles]);
    const current = { ...context, run: changed(run, { release: { requests, widened } }) };
    const outcome = await outcomeOf(current, {
      plan,
      answer,
      result: written.result,
      tree,
      work: moved,
      editedSubmodules,
    });
    const earlier = work.head === work.cutFrom ? null : await context.journal.artefact(LESSONS);
    // Requests that changed nothing are still for the critic to check.
    const isToJudge =
      head !== work.head ||
      (openRequests(run).length > 0 && outcome.kind === 'passed' && outcome.exit === undefined);
    return {
      ...outcome,
      changes: {
        ...outcome.changes,
        build: { work: moved, ...outcome.changes?.build },
        release: { requests, widened, ...outcome.changes?.release },
        ...(isToJudge && { review: unjudged(run) }),
      },
      artefacts: [withLessons(earlier, json), ...(outcome.artefacts ?? [])],
    };
  },
};

/** What a commit after the first landing does, in the writer's words or else the reviewer's. */
function reworkSummary({ subject }: WriterAnswer, requests: ReviewRequest[]): string | undefined {
  const [first, ...others] = requests
    .filter(({ isOpen }) => isOpen)
    .toSorted(
      (a, b) =>
        Number(a.isQuestion) - Number(b.isQuestion) || Number(a.file === null) - Number(b.file === null),
    );
  if (subject !== null || !first) return subject ?? undefined;
  const words = first.reply ?? `Address review: ${withoutMentions(first.text)}`;
  const sentence = shorten(oneLine(words).replace(/[.!?](?: .*)?$/, ''), 70);
  return others.length > 0 ? `${sentence}, and more` : sentence;
}

async function withMarkers(repository: Repository, tree: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const files = await repository.read(await repository.scratch(tree, []), paths);
  return files.filter(({ text }) => /^(<{7}|>{7}) [0-9a-f]{40}/m.test(text)).map(({ name }) => name);
}

async function afterMerge(repository: Repository, work: Work, conflicts: string[]): Promise<Work> {
  const lane = (await repository.fetched([work.laneBranch])).get(work.laneBranch) ?? work.laneTip;
  const resolved = [...new Set([...work.resolved, ...conflicts])];
  return movedTo(repository, { ...work, merging: null, resolved }, work.head, { base: work.baseTip, lane });
}
