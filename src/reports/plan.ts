import { bullets, code, codeBlock, countOf, paragraphs, section } from '../basics/markdown.ts';
import type { Redact } from '../redaction/redact-all.ts';
import { redactFields } from '../redaction/redact-outside.ts';
import { Plan } from '../run/plan.ts';
import { describeAssumption } from '../run/planning/assumptions.ts';
import type { PlannedPart } from '../run/split.ts';
import { sourcesNote, type Sources } from './sources.ts';

const COMMENT_CHARACTERS = 4000;

// Release 0.1.0 redacted the block's label, or one of its keys, when a configured password was that word.
const DATA_OPENING = /```json (?:(?:lanekeeper|\[REDACTED\])-plan|\[REDACTED\])\n/;
const LOST_KEY = '"[REDACTED]":';
const LONG_KEYS = ['approach', 'criteria', 'assumptions', 'question', 'removesTests', 'noBehaviourChange'];

/** What the approver waives by approving, so it comes first. */
function exemptions(plan: Plan): string | false {
  return section(plan.authored ? '**The plan also allows:**' : '**By approving, you also allow:**', [
    ...plan.unlocks.map((path) => `a change to the protected file ${code(path)}`),
    ...plan.removesTests.map(({ name, reason }) => `the removal of the test ${code(name)}: ${reason}`),
    ...(plan.changesTests ?? []).map(
      ({ name, reason }) => `a change to what the test ${code(name)} expects: ${reason}`,
    ),
    ...(plan.noBehaviourChange
      ? ['a change with no new failing test, since the plan says that no behaviour changes']
      : []),
  ]);
}

function partHeading({ summary, lane, after }: PlannedPart, index: number): string {
  return `Part ${index + 1}, in ${code(lane)}${after.length > 0 ? `, after part ${after.join(' and ')}` : ''}: ${summary}`;
}

function coveredBy({ split = [] }: Plan, id: string): string {
  const numbers = split.flatMap(({ covers }, index) => (covers.includes(id) ? index + 1 : []));
  return numbers.length > 0 ? ` (part ${numbers.join(' and ')})` : '';
}

export function planProse(plan: Plan): string {
  return paragraphs(
    exemptions(plan),
    `## ${plan.split ? 'The contract between the parts' : 'Approach'}\n\n${plan.approach.trim()}`,
    ...(plan.split ?? []).map((part, index) =>
      paragraphs(`## ${partHeading(part, index)}`, part.description.trim(), bullets(part.criteria)),
    ),
    section('## Files', plan.files.map(code)),
    section(
      '## Tasks',
      plan.tasks.map(({ text, criteria }) =>
        criteria.length > 0 ? `${text} (${criteria.join(', ')})` : text,
      ),
    ),
    section(
      '## Acceptance criteria',
      plan.criteria.map(({ id, text }) => `${id}: ${text}${coveredBy(plan, id)}`),
    ),
    section('## Assumptions', plan.assumptions.map(describeAssumption)),
    plan.research && `## What was found in the code\n\n${plan.research}`,
  );
}

/** The attachment. It ends with the plan as data, so that the ticket alone is enough to build from. */
export function planDocument(plan: Plan): string {
  const data = codeBlock(JSON.stringify({ format: 1, ...plan }, null, 2), 'json lanekeeper-plan');
  return `${paragraphs(`# Plan v${plan.version} for ${plan.key}`, planProse(plan), '## As data', data)}\n`;
}

export function readPlan(document: string): Plan | null {
  const [, ...blocks] = document.replaceAll('\r\n', '\n').trimEnd().split(DATA_OPENING);
  const data = blocks.at(-1)?.replace(/`+$/, '');
  if (data === undefined) return null;
  const readings = data.includes(LOST_KEY)
    ? LONG_KEYS.map((key) => data.replaceAll(LOST_KEY, `"${key}":`))
    : [data];
  return readings.map(parsePlan).find((plan) => plan !== null) ?? null;
}

function parsePlan(json: string): Plan | null {
  try {
    return Plan.parse(JSON.parse(json));
  } catch {
    return null;
  }
}

/** For a plan that a person may have written. Its paths, ids and tests' names must still match. */
export function redactPlan(plan: Plan, redact: Redact): Plan {
  return Plan.parse(
    redactFields(plan, redact, [
      'key',
      'basis',
      'files',
      'unlocks',
      'id',
      'criteria',
      'name',
      'lane',
      'covers',
    ]),
  );
}

export interface Preface {
  /** Why there is a new version. */
  why?: string | undefined;
  sources?: Sources;
}

export function howToApprove(version: number, approvedStatus: string): string {
  return `Nothing is approved yet: to build plan v${version}, move the ticket to ${approvedStatus} or comment \`@agent approve\`.`;
}

export function planComment(
  plan: Plan,
  { name, why, sources, approvedStatus }: Preface & { name: string; approvedStatus: string },
): string {
  const prose = planProse(plan);
  return paragraphs(
    `**Plan v${plan.version} is ready for your approval** (${name}).${why === undefined ? '' : ` ${why}`}`,
    plan.split &&
      `It splits this ticket into ${countOf(plan.split.length, 'part')}. Once you approve, each becomes a ticket with a plan and a pull request of its own. Nothing is created before that.`,
    `To ${plan.split ? 'approve' : 'build'} it, move the ticket to ${approvedStatus} or comment \`@agent approve\`. To change it, comment what you want.`,
    prose.length <= COMMENT_CHARACTERS
      ? prose
      : paragraphs(
          exemptions(plan),
          bullets((plan.split ?? []).map(partHeading)),
          'The plan is long: read it in the attachment.',
        ),
    sources && sourcesNote(sources),
  );
}
