import { countOf } from '../../basics/markdown.ts';
import { writtenBack } from '../../knowledge/run-write-back.ts';
import type { FileChange } from '../../ports/file-change.ts';
import type { Commit } from '../../ports/repository.ts';
import type { Finding } from '../../run/finding.ts';
import { laneIn, type Context } from '../../steps/support/context.ts';
import type { Subject } from '../../steps/support/subject.ts';
import { goesOn, rejection, type Gate } from '../gate.ts';
import { stillOpen, waivedBy, waiversOf } from '../waivers.ts';
import { guardProtected } from './protected-paths.ts';
import { guardScope } from './scope.ts';
import { secretsIn } from './secret-scan.ts';
import { guardFailedTests, guardTampering, type TamperingOptions } from './tampering/index.ts';

export const guardsGate: Gate = {
  name: 'guards',
  kind: 'rule',
  async judge(context, subject) {
    const { run } = context;
    const unscanned = unscannedCommits(context, subject);
    const secrets = await secretsIn(context, subject.repository, unscanned);
    const { writers, peoples } = await findingsByAuthor(context, subject);
    const abandoned = await abandonedTests(context, subject);
    writers.push(...abandoned.filter((finding) => !writers.some((other) => isAlike(finding, other))));
    const waivers = waiversOf('guards', run, subject);
    const blocking = stillOpen([...secrets, ...writers], waivers);
    const waived = writers.filter((finding) => !blocking.includes(finding));
    const reported = [...peoples, ...waived].map((finding): Finding => ({
      ...finding,
      severity: 'important',
    }));
    const changes = { notes: [...reported, ...run.notes.filter(({ source }) => source === 'devCritic')] };
    if (blocking.length === 0) {
      const verdict = waived.length > 0 ? waivedBy(waivers) : goesOn('passed', whatPassed(subject, peoples));
      return { ...verdict, changes };
    }

    const sources = [...new Set(blocking.map(({ source }) => source))].join(', ');
    const reason = `The guards found ${countOf(blocking.length, 'problem')} (${sources}).`;
    const peoplesCommits = unscanned.filter(({ byWriter }) => !byWriter);
    if (
      secrets.length > 0 &&
      !subject.strict &&
      (await secretsIn(context, subject.repository, peoplesCommits)).length > 0
    ) {
      const why =
        "A person's commit holds a secret, and only they can take it out of the branch's history. Revoke it first.";
      return { kind: 'blocked', reason: `${reason} ${why}`, changes: { ...changes, findings: blocking } };
    }
    return { ...rejection(subject, reason, blocking), changes };
  },
};

function whatPassed({ plan }: Subject, noted: Finding[]): string {
  const found =
    noted.length > 0
      ? `${countOf(noted.length, 'finding')} in people's own commits, noted but not blocking.`
      : 'No findings.';
  return plan ? found : `${found} With no plan, the scope was not checked.`;
}

/** What a person pushed straight to the pull request has landed without meeting any guard. */
function unscannedCommits({ run }: Context, { scope }: Subject): Commit[] {
  const commits = new Set([...scope.unlanded, ...scope.commits, ...scope.editedMerges]);
  return [...commits].filter(({ id }) => !run.landing?.cleared.includes(id));
}

async function findingsIn(context: Context, subject: Subject, changes: FileChange[]): Promise<Finding[]> {
  const { plan, resolved } = subject;
  const lane = laneIn(context);
  const admitted = [...resolved, ...(plan ? await writtenBack(context.run, subject, changes) : [])];
  return [
    ...(plan ? guardScope(changes, { files: [...plan.files, ...admitted] }) : []),
    ...guardProtected(changes, await context.protectionOf(lane), plan?.unlocks ?? []),
    ...withQuotesRedacted(context, await guardTampering(changes, tamperingOptions(context, plan))),
  ];
}

/** These findings quote tests' names and scripts from the repository. */
function withQuotesRedacted({ redact }: Context, findings: Finding[]): Finding[] {
  return findings.map((finding) => ({
    ...finding,
    text: finding.text.replace(/["`].*["`]/s, (quoted) => redact(quoted)),
  }));
}

function tamperingOptions(context: Context, plan: Subject['plan']): TamperingOptions {
  const { test, coverage = '' } = laneIn(context).commands;
  return { removesTests: plan?.removesTests ?? [], testCommands: [test, coverage].filter(Boolean) };
}

/** What the writer has done, since the test command last failed, to the tests that failed. */
async function abandonedTests(
  context: Context,
  { scope, repository, head, plan }: Subject,
): Promise<Finding[]> {
  const failure = context.run.evidence.find(({ gate, result }) => gate === 'test' && result === 'failed');
  if (!failure) return [];
  for (const { id, parents, byWriter } of scope.commits.toReversed()) {
    if ((await repository.treeOf(id)) === failure.tree)
      return withQuotesRedacted(
        context,
        await guardFailedTests(
          await repository.changes(id, head),
          failure.output,
          tamperingOptions(context, plan),
        ),
      );
    if (!byWriter || parents.length > 1) break;
  }
  return [];
}

function isAlike(a: Finding, b: Finding): boolean {
  return a.source === b.source && a.file === b.file;
}

/** A finding is the writer's when its own commits, taken alone, give one of that kind in that file. */
export async function findingsByAuthor(
  context: Context,
  subject: Subject,
): Promise<{ writers: Finding[]; peoples: Finding[] }> {
  const { scope, repository, resolved } = subject;
  const all = await findingsIn(context, subject, scope.changes);
  const edits = [...scope.commits, ...scope.editedMerges];
  if (subject.strict || edits.every(({ byWriter }) => byWriter)) return { writers: all, peoples: [] };

  const stretches = writersStretches(scope.commits);
  const alone: Finding[][] = [];
  for (const { from, to } of stretches)
    alone.push(await findingsIn(context, subject, await repository.changes(from, to)));
  const isWriters = (finding: Finding): boolean =>
    resolved.includes(finding.file ?? '') || alone.flat().some((other) => isAlike(finding, other));
  // Undoing a test that a person added leaves no trace in the change as a whole.
  const latest = stretches.at(-1);
  const followsAPerson =
    latest?.to === subject.head && scope.commits.some(({ id, byWriter }) => id === latest.from && !byWriter);
  const undone = (followsAPerson ? (alone.at(-1) ?? []) : []).filter(
    (finding) => finding.source === 'tampering' && !all.some((other) => isAlike(finding, other)),
  );
  return {
    writers: [...all.filter(isWriters), ...undone],
    peoples: all.filter((finding) => !isWriters(finding)),
  };
}

function writersStretches(commits: Commit[]): { from: string; to: string }[] {
  const stretches: { from: string; to: string }[] = [];
  for (const { id, parents, byWriter } of commits) {
    const [parent] = parents;
    if (!byWriter || parent === undefined) continue;
    const last = stretches.at(-1);
    if (last?.to === parent) last.to = id;
    else stretches.push({ from: parent, to: id });
  }
  return stretches;
}
