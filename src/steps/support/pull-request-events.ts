import { failureExcerpt } from '../../basics/failure-excerpt.ts';
import { code } from '../../basics/markdown.ts';
import { conflictRejection } from '../../branches/conflicts.ts';
import { forgeIn, laneIn, workIn } from '../../branches/context.ts';
import type { Check } from '../../ports/forge.ts';
import type { Repository } from '../../ports/repository.ts';
import { redactOutput } from '../../redaction/redact-outside.ts';
import type { Finding } from '../../run/finding.ts';
import type { Run } from '../../run/run.ts';
import type { StepResult } from '../../run/step-result.ts';
import type { Context } from './context.ts';

export type PullRequestPart = 'build' | 'release' | 'history';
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
export function isOurs({ context, siblings }: SharedEvent, names: (file: string) => boolean): boolean {
  const working = siblings.filter(({ position }) => position.state !== 'parked');
  const owner = working.findLast(({ release }) => release.landing?.files.some(names)) ?? working.at(-1);
  return owner?.id === context.run.id;
}

export function redacted({ context, siblings }: SharedEvent, text: string): string {
  const files = siblings.flatMap(({ release }) => release.landing?.files ?? []);
  return redactOutput(text, context.redact, context.run.keys, files);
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
const LOG_CHARACTERS = 2000;
const LOG_TIMESTAMP = /^\d{4}-\d\d-\d\dT\S+Z /gm;

export async function failedCheckRejection(event: SharedEvent, checks: Check[]): Promise<Rejection | null> {
  const { context, repository, head } = event;
  const failed = checks.filter(({ state }) => state === 'failed');
  if (failed.length === 0) return null;
  const findings: Finding[] = [];
  for (const check of failed.slice(0, CHECKS_READ)) {
    const log = await forgeIn(context, repository).checkOutput(head, check);
    const output = failureExcerpt(redacted(event, log.replace(LOG_TIMESTAMP, '')), LOG_CHARACTERS);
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
