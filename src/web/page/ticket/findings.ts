import { posix } from 'node:path';
import { html } from 'hono/html';
import { digest } from '../../../basics/digest.ts';
import { roleWords, stepWords } from '../../../reports/step-words.ts';
import { placeOf, type Finding } from '../../../run/finding.ts';
import type { Html } from '../../layout.ts';
import { inline } from '../markdown.ts';
import { badge } from '../parts.ts';

const SEVERITY_TONES = { blocking: 'bad', important: 'warn', suggestion: 'plain' } as const;

export function isIn(path: string, { file }: Finding): boolean {
  return file !== undefined && posix.normalize(file) === path;
}

/** The id of a finding where the diff shows it. */
function anchorOf({ source, file, line, text }: Finding): string {
  return `finding-${digest([source, file, line, text]).slice(0, 12)}`;
}

export function findingInPlace(finding: Finding, { namesPlace = false } = {}): Html {
  const { severity, source, remedy } = finding;
  const place = namesPlace && placeOf(finding);
  return html`<div
    id="${anchorOf(finding)}"
    class="finding ${source === 'mutants' ? 'warn' : SEVERITY_TONES[severity]}"
  >
    ${source === 'mutants' ? badge('surviving mutant', 'warn') : badge(severity, SEVERITY_TONES[severity])}
    ${source !== 'mutants' && html`<span class="quiet">${roleWords(stepWords(source).label)}</span>`}
    ${place && html`<code>${place}</code>`}
    <p>${inline(finding.text)} ${remedy !== undefined && inline(remedy)}</p>
  </div>`;
}

/** For a list. Its place leads into the diff, if `isInDiff`. */
export function findingItem(finding: Finding, isInDiff: boolean): Html {
  const place = placeOf(finding);
  const named = html`<code>${place}</code>`;
  return html`<li>
    ${badge(finding.severity, SEVERITY_TONES[finding.severity])}
    ${place !== null && (isInDiff ? html`<a href="#${anchorOf(finding)}">${named}</a>` : named)}
    ${inline(finding.text)}
  </li>`;
}
