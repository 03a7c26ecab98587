import { failureExcerpt } from '../../basics/failure-excerpt.ts';
import { codeBlock, countOf, excerpt, paragraphs } from '../../basics/markdown.ts';
import type { Finding } from '../../run/finding.ts';
import { findingList } from './report.ts';
import type { Review } from './review-score.ts';

export const FINDINGS_SHOWN = 10;

/** For a comment: the first few findings, shortened, with the failures in any command's output. */
export function findingsInBrief(findings: Finding[]): string | false {
  const shown = findings.slice(0, FINDINGS_SHOWN);
  return (
    findings.length > 0 &&
    paragraphs(
      findingList(
        shown.map(({ output: _output, ...finding }) => ({ ...finding, text: excerpt(finding.text, 500) })),
      ),
      findings.length > shown.length && `And ${findings.length - shown.length} more.`,
      ...shown
        .filter(({ output }) => output?.trim())
        .slice(0, 2)
        .map(({ output = '' }) => codeBlock(failureExcerpt(output, 2000))),
    )
  );
}

export function reviewComment({ verdict, total, findings, escalate }: Review, name: string): string {
  switch (verdict) {
    case 'pass':
      return `**Review passed** with ${total}/10 (${name}). Nothing is needed from you.`;
    case 'fail':
      return paragraphs(
        `**Review failed** with ${total}/10 and ${countOf(findings.length, 'finding')} (${name}). If you are needed, another comment will say so.`,
        findingsInBrief(findings),
      );
    case 'escalate':
      return `**The critic asks for a person** (${name}): ${escalate ?? ''}`;
  }
}

export function panelReport(
  key: string,
  commit: string,
  reviews: { name: string; approved: boolean; findings: Finding[] }[],
): string {
  const parts = reviews.map(({ name, approved, findings }) =>
    paragraphs(
      `## ${name}: ${approved ? 'approves' : 'objects'}`,
      findings.length > 0 ? findingList(findings) : 'No findings.',
    ),
  );
  return `${paragraphs(`# Panel review of ${key}`, `Commit ${commit}`, ...parts)}\n`;
}
