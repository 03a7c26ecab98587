import { code, excerpt } from '../../basics/markdown.ts';
import { conflictRejection } from '../../branches/conflicts.ts';
import { forgeIn, laneIn, workIn } from '../../branches/context.ts';
import type { ChangeRequest, Check } from '../../ports/forge.ts';
import type { Repository } from '../../ports/repository.ts';
import { redactOutput } from '../../redaction/redact-outside.ts';
import type { Finding } from '../../run/finding.ts';
import type { Run } from '../../run/run.ts';
import type { StepResult } from '../../run/step-result.ts';
import type { Context } from './context.ts';

export type PullRequestPart = 'planning' | 'build' | 'release' | 'history';
type Rejection = StepResult<PullRequestPart>;

/** Something that happened on a pull request, which several tickets may share. */
export interface SharedEvent {
  context: Context;
  repository: Repository;
  /** In order of landing. */
  siblings: Run[];
  head: string;
}

/** It goes to the ticket that owns a file it names, else to the last one landed. */
function isOurs({ context, siblings }: SharedEvent, names: (file: string) => boolean): boolean {
  const working = siblings.filter(({ position }) => position.state !== 'parked');
  const owner = working.findLast(({ release }) => release.landing?.files.some(names)) ?? working.at(-1);
  return owner?.id === context.run.id;
}

function redacted({ context, siblings }: SharedEvent, text: string): string {
  const files = siblings.flatMap(({ release }) => release.landing?.files ?? []);
  return redactOutput(text, context.redact, context.run.keys, files);
}

export async function reworkRejection(
  event: SharedEvent,
  requests: ChangeRequest[],
): Promise<Rejection | null> {
  const { run, redact } = event.context;
  const hasTaken = ({ release: { pullRequest } }: Run, id: string): boolean =>
    [...(pullRequest?.reworking ?? []), ...(pullRequest?.reworked ?? [])].includes(id);
  const isOwned = (file: string): boolean =>
    event.siblings.some(({ release }) => release.landing?.files.includes(file));

  const ours = requests.flatMap(({ id, author: name, body, comments }) => {
    if (hasTaken(run, id)) return [];
    const author = redact(name);
    const owned = comments.filter(({ file }) => isOwned(file));
    const unowned = comments.filter(({ file }) => !isOwned(file));
    const mine = owned.filter(({ file }) => isOurs(event, (other) => other === file));
    const isNamed = (file: string): boolean =>
      owned.length > 0 ? owned.some((comment) => comment.file === file) : body.includes(file);
    const leads =
      isOurs(event, isNamed) &&
      (owned.length > 0 || !event.siblings.some((sibling) => hasTaken(sibling, id)));
    if (mine.length === 0 && !leads) return [];
    const asked = { source: `review by ${author}`, severity: 'blocking' } as const;
    const findings: Finding[] = [
      { ...asked, text: redacted(event, body.trim()) || 'Changes were requested.' },
      ...[...mine, ...(leads ? unowned : [])].map(({ file, line, text }) => ({
        ...asked,
        file,
        ...(line !== null && { line }),
        text: redacted(event, text),
      })),
    ];
    return [{ id, author, findings }];
  });
  if (ours.length === 0 || !run.release.pullRequest) return null;
  const said = ours.map(({ author, findings }) => ({
    author,
    body: findings.map(({ file, text }) => (file ? `${file}: ${text}` : text)).join('\n\n'),
  }));
  const signal = { kind: 'rejection', commit: event.head, at: event.context.clock.now() } as const;
  const signals = said.map(({ author, body }) => ({ ...signal, author, text: body }));
  return {
    kind: 'rejected',
    cause: 'rework',
    reason: `${[...new Set(ours.map(({ author }) => author))].join(' and ')} requested changes on the pull request.`,
    findings: ours.flatMap(({ findings }) => findings),
    tree: await event.repository.treeOf(event.head),
    changes: {
      history: { round: run.history.round + 1, signals: [...run.history.signals, ...signals] },
      release: { pullRequest: { ...run.release.pullRequest, reworking: ours.map(({ id }) => id) } },
      // Findings last for one attempt, and the reviewer's words must last for the round.
      planning: { guidance: [...run.planning.guidance, ...said] },
    },
  };
}

export async function baseConflictRejection(event: SharedEvent, base: string): Promise<Rejection | null> {
  const { context, repository, head } = event;
  const { conflicts } = await repository.merge(head, base);
  if (conflicts.length === 0 || !isOurs(event, (file) => conflicts.includes(file))) return null;
  const other = { commit: base, name: laneIn(context).base };
  return {
    ...(await conflictRejection(context, repository, { head, other, files: conflicts })),
    changes: { build: { work: { ...workIn(context.run), merging: base } } },
  };
}

const CHECKS_READ = 3;

export async function failedCheckRejection(event: SharedEvent, checks: Check[]): Promise<Rejection | null> {
  const { context, repository, head } = event;
  const failed = checks.filter(({ state }) => state === 'failed');
  if (failed.length === 0) return null;
  const findings: Finding[] = [];
  for (const check of failed.slice(0, CHECKS_READ)) {
    const log = await forgeIn(context, repository).checkOutput(head, check);
    const output = relevantPart(redacted(event, log));
    findings.push({
      source: 'check',
      severity: 'blocking',
      text: `The check ${code(check.name)} failed. ${check.url ?? ''}`.trim(),
      output,
    });
  }
  if (!isOurs(event, (file) => findings.some(({ output }) => output?.includes(file)))) return null;
  const reason = `A check failed on the pull request: ${failed.map(({ name }) => code(name)).join(', ')}.`;
  return { kind: 'rejected', cause: 'findings', reason, findings, tree: await repository.treeOf(head) };
}

const LOG_CHARACTERS = 2000;

/** A CI log is mostly set-up and clean-up. What matters stands around the lines that speak of failure. */
function relevantPart(log: string): string {
  if (log.length <= LOG_CHARACTERS) return log;
  const lines = log.split('\n').map((line) => line.replace(/^\d{4}-\d\d-\d\dT\S+Z /, ''));
  const alarms = lines.map((line) =>
    /\b(fail(ed|ure|ing)?|\w*error|exception|traceback|panic|not ok)\b|^E {2,}/i.test(line),
  );
  const near = lines.filter((_line, index) => alarms.slice(Math.max(index - 4, 0), index + 3).includes(true));
  return excerpt((near.length > 0 ? near : lines).join('\n'), LOG_CHARACTERS - 100);
}
