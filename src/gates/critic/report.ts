import { FULL_MARKS } from '../../agents/prompts/rubric.ts';
import { bullets, code as codeSpan, oneLine, shorten, table } from '../../basics/markdown.ts';
import { placeOf, Severity, type Finding } from '../../run/finding.ts';
import { asChanged, PROOF_HEADINGS, proofCells } from '../proof/shown.ts';
import type { Exhibit } from './brief.ts';
import type { Review } from './review-score.ts';

export interface ReportInput {
  key: string;
  /** Such as `PAY-7-review-1.md`. */
  name: string;
  review: Review;
  commit: string;
  commits: Exhibit['commits'];
  files: string[];
}

const HEADLINES: Readonly<Record<Review['verdict'], string>> = {
  pass: 'passed',
  fail: 'failed',
  escalate: 'needs a person',
};

/** The Markdown that is attached to the ticket. */
export function reviewReport({ key, name, review, commit, commits, files }: ReportInput): string {
  const { verdict, total, threshold, scores, criteria, findings, reasons, escalate } = review;
  const scoreRows = scores.map((score) => [
    inline(score.name),
    `${score.given}/${score.max}`,
    `${score.capped}/${score.max}`,
    String(score.floor),
  ]);
  const criterionRows = criteria.map(({ id, text, met, evidence, tests = [] }) => [
    `${id}${asChanged(criteria.findLast(({ changes }) => changes?.includes(id))?.id)}: ${inline(text)}`,
    met ? 'met' : '**not met**',
    inline(evidence),
    ...proofCells(tests),
  ]);
  const requestRows = (review.requests ?? []).map(({ id, text, met, evidence }) => [
    `${id}: ${inline(shorten(text, 300))}`,
    met ? 'met' : '**not met**',
    inline(evidence),
  ]);
  const commitLines = commits.map(
    ({ id, subject, author, byPerson }) =>
      `${code(id.slice(0, 10))} ${inline(subject)}${byPerson ? ` (**by a person:** ${inline(author)})` : ''}`,
  );
  const blocks = [
    `# Review of ${key}: ${HEADLINES[verdict]}`,
    `${code(name)} judges commit ${code(commit)}.`,
    scores.length > 0 && `**Total: ${total}/${FULL_MARKS}.** The threshold is ${threshold}.`,
    escalate !== null && `The critic asks for a person: ${inline(escalate)}`,
    bullets(reasons.map(inline)),
    section('Scores', table(['Dimension', 'Given', 'After caps', 'Floor'], scoreRows)),
    section(
      'Acceptance criteria',
      table(['Criterion', 'Result', 'Evidence', ...PROOF_HEADINGS], criterionRows),
    ),
    section('Requests from the pull request', table(['Request', 'Result', 'Evidence'], requestRows)),
    section('Findings', findingList(findings) || 'None.'),
    section('Commits reviewed', bullets(commitLines)),
    section('Files', bullets(files.map(code))),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** Gravest first, then by file and line. Command output is left to the caller, since it can be long. */
export function findingList(findings: Finding[]): string {
  const sorted = findings.toSorted(
    (a, b) =>
      Severity.options.indexOf(a.severity) - Severity.options.indexOf(b.severity) ||
      (a.file ?? '').localeCompare(b.file ?? '', 'en') ||
      (a.line ?? 0) - (b.line ?? 0),
  );
  return bullets(
    sorted.map((finding) => {
      const { severity, source, dimension, text, remedy } = finding;
      const place = placeOf(finding);
      const origin = inline([source, dimension].filter(Boolean).join(', '));
      const heading = `**${severity}** (${origin})${place === null ? '' : ` ${code(place)}`}`;
      return `${heading}: ${inline(remedy === undefined ? text : `${text} ${remedy}`)}`;
    }),
  );
}

function code(text: string): string {
  return codeSpan(oneLine(text));
}

function section(title: string, body: string): string {
  return body && `## ${title}\n\n${body}`;
}

/** Keeps a model's words on their line, with code spans as written, and lets them form no HTML, link or image. */
function inline(text: string): string {
  return oneLine(text).replaceAll(
    /(?<!`)(`+)(?!`).{1,2000}?(?<!`)\1(?!`)|[\\`]|<(?=[a-z/!?])|(?<=\])\(/gi,
    (match) => (match.length === 1 ? `\\${match}` : match),
  );
}
