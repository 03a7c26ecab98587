import { countOf } from '../../basics/markdown.ts';
import { writtenBack } from '../../knowledge/run-write-back.ts';
import type { FileChange } from '../../ports/file-change.ts';
import type { Commit } from '../../ports/repository.ts';
import type { Finding } from '../../run/finding.ts';
import type { Change } from '../change.ts';
import { failed, passed, type Gate } from '../gate.ts';
import { releasedBy } from '../proof/test-names.ts';
import type { Tools } from '../tools.ts';
import { stillOpen, waivedBy } from '../waivers.ts';
import { guardProtected } from './protected-paths.ts';
import { guardScope } from './scope.ts';
import { secretsIn } from './secret-scan.ts';
import { guardFailedTests, guardTampering, type TamperingOptions } from './tampering/index.ts';

export const guardsGate: Gate = async (change, tools, waivers) => {
  const unscanned = unscannedCommits(change);
  const secrets = await secretsIn(tools, change, unscanned);
  const { writers, peoples } = await findingsByAuthor(tools, change);
  const abandoned = await abandonedTests(tools, change);
  writers.push(...abandoned.filter((finding) => !writers.some((other) => isAlike(finding, other))));

  const blocking = stillOpen([...secrets, ...writers], waivers);
  const waived = writers.filter((finding) => !blocking.includes(finding));
  const reported = [...peoples, ...waived].map((finding): Finding => ({
    ...finding,
    severity: 'important',
  }));
  const found = {
    notes: [...reported, ...change.found.notes.filter(({ source }) => source === 'devCritic')],
  };
  if (blocking.length === 0) {
    const verdict = waived.length > 0 ? waivedBy(waivers) : passed(whatPassed(change, peoples));
    return { ...verdict, found };
  }

  const sources = [...new Set(blocking.map(({ source }) => source))].join(', ');
  const reason = `The guards found ${countOf(blocking.length, 'problem')} (${sources}).`;
  const peoplesCommits = unscanned.filter(({ byWriter }) => !byWriter);
  if (secrets.length > 0 && !change.strict && (await secretsIn(tools, change, peoplesCommits)).length > 0) {
    const why =
      "A person's commit holds a secret, and only they can take it out of the branch's history. Revoke it first.";
    return { ...failed(`${reason} ${why}`, blocking, 'person'), found };
  }
  return { ...failed(reason, blocking), found };
};

function whatPassed({ plan }: Change, noted: Finding[]): string {
  const found =
    noted.length > 0
      ? `${countOf(noted.length, 'finding')} in people's own commits, noted but not blocking.`
      : 'No findings.';
  return plan ? found : `${found} With no plan, the scope was not checked.`;
}

/** What a person pushed straight to the pull request has not been through any guard. */
function unscannedCommits({ diff, past }: Change): Commit[] {
  const commits = new Set([...diff.unlanded, ...diff.commits, ...diff.editedMerges]);
  return [...commits].filter(({ id }) => !past.cleared.includes(id));
}

async function findingsIn(tools: Tools, change: Change, changes: FileChange[]): Promise<Finding[]> {
  const { plan, resolved, ticket } = change;
  const admitted = [...resolved, ...(plan ? await writtenBack(ticket, change, changes) : [])];
  return [
    ...(plan ? guardScope(changes, { ...plan, files: [...plan.files, ...admitted] }) : []),
    ...guardProtected(changes, await tools.protection(), plan?.unlocks ?? []),
    ...withQuotesRedacted(tools, await guardTampering(changes, tamperingOptions(tools, plan))),
  ];
}

/** These findings quote tests' names and scripts from the repository. */
function withQuotesRedacted({ redact }: Tools, findings: Finding[]): Finding[] {
  return findings.map((finding) => ({
    ...finding,
    text: finding.text.replace(/["`].*["`]/s, (quoted) => redact(quoted)),
  }));
}

function tamperingOptions(tools: Tools, plan: Change['plan']): TamperingOptions {
  const { test, coverage = '' } = tools.lane.commands;
  return {
    released: releasedBy(plan),
    testCommands: [test, coverage].filter(Boolean),
    readSources: tools.readSources,
  };
}

/** What the writer has done, since the test command last failed, to the tests that failed. */
async function abandonedTests(
  tools: Tools,
  { diff, repository, head, plan, found }: Change,
): Promise<Finding[]> {
  const failure = found.evidence.find(({ gate, result }) => gate === 'test' && result === 'failed');
  if (!failure) return [];
  for (const { id, parents, byWriter } of diff.commits.toReversed()) {
    if ((await repository.treeOf(id)) === failure.tree)
      return withQuotesRedacted(
        tools,
        await guardFailedTests(
          await repository.changes(id, head),
          failure.output,
          tamperingOptions(tools, plan),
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
  tools: Tools,
  change: Change,
): Promise<{ writers: Finding[]; peoples: Finding[] }> {
  const { diff, repository, resolved } = change;
  const all = await findingsIn(tools, change, diff.changes);
  const edits = [...diff.commits, ...diff.editedMerges];
  if (change.strict || edits.every(({ byWriter }) => byWriter)) return { writers: all, peoples: [] };

  const stretches = writersStretches(diff.commits);
  const alone: Finding[][] = [];
  for (const { from, to } of stretches)
    alone.push(await findingsIn(tools, change, await repository.changes(from, to)));
  const isWriters = (finding: Finding): boolean =>
    resolved.includes(finding.file ?? '') || alone.flat().some((other) => isAlike(finding, other));
  // Undoing a test that a person added leaves no trace in the change as a whole.
  const latest = stretches.at(-1);
  const followsAPerson =
    latest?.to === change.head && diff.commits.some(({ id, byWriter }) => id === latest.from && !byWriter);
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
