import { html } from 'hono/html';
import { digest } from '../../../basics/digest.ts';
import { countOf, shorten } from '../../../basics/markdown.ts';
import type { Finding } from '../../../run/finding.ts';
import type { Html } from '../../layout.ts';
import { badge, nothing } from '../parts.ts';
import { LINES_SHOWN, type DiffFile, type DiffRow } from './diff-source.ts';
import { findingInPlace, isIn } from './findings.ts';

const LINE_CHARACTERS = 1000;
const FILES_OPEN = 5;
const SIGNS = { added: '+', removed: '-', same: ' ', hunk: '' };

/** Each finding stands under its line. Those about no changed file come first. */
export function annotatedDiff(files: DiffFile[], findings: Finding[]): Html {
  // A file that another ticket also changed is there once for each commit, and lines are counted in the last.
  const findingsIn = (file: DiffFile): Finding[] =>
    files.findLast(({ path }) => path === file.path) === file
      ? findings.filter((one) => isIn(file.path, one))
      : [];
  const elsewhere = findings.filter((finding) => !files.some(({ path }) => isIn(path, finding)));
  return html`${elsewhere.length > 0 && html`<div id="elsewhere" class="card">${elsewhere.map((finding) => findingInPlace(finding, { namesPlace: true }))}</div>`}
    <div id="diff">${files.map((file, index) => fileFold(file, index, findingsIn(file)))}</div>`;
}

function fileFold(file: DiffFile, index: number, findings: Finding[]): Html {
  const { path, oldPath, status, size, isCut } = file;
  const uncovered = new Set(findings.flatMap(({ lines = [] }) => lines));
  const rows = withLinesOf(findings, file);
  const isOn = ({ after }: DiffRow, { line }: Finding): boolean => after === line;
  const general = findings.filter((finding) => !rows.some((row) => isOn(row, finding)));
  const drawn = rows.map((row) => {
    const own = findings.filter((finding) => isOn(row, finding));
    return html`${line(row, row.after !== null && uncovered.has(row.after))}
    ${
      own.length > 0 &&
      html`<tr>
        <td colspan="3">${own.map((finding) => findingInPlace(finding))}</td>
      </tr>`
    }`;
  });
  // With findings it gets another id, so that a fold which was drawn shut opens when they come.
  const id = digest([path, index, index >= FILES_OPEN && findings.length > 0]);
  return html`<details id="diff-${id}" class="card" ${(index < FILES_OPEN || findings.length > 0) && 'open'}>
    <summary>
      <code>${oldPath !== path && `${oldPath} → `}${path}</code> <span class="quiet">${status}, ${size}</span>
      ${findings.length > 0 && badge(countOf(findings.length, 'finding'), 'warn')}
    </summary>
    ${general.map((finding) => findingInPlace(finding, { namesPlace: finding.line !== undefined }))}
    ${
      rows.length > 0 &&
      html`<table class="diff" aria-label="Changes to ${path}">
        ${drawn}
      </table>`
    }
    ${isCut && nothing(`The page shows ${LINES_SHOWN} lines of a diff. The rest is on the ticket's branch.`)}
  </details>`;
}

/** A finding may be about a line that the diff does not show. That line is added before the hunk that follows it. */
function withLinesOf(findings: Finding[], { rows, lineAt }: DiffFile): DiffRow[] {
  const all = [...rows];
  for (const { line: after } of findings) {
    const text = after === undefined || all.some((row) => row.after === after) ? undefined : lineAt(after);
    if (after === undefined || text === undefined) continue;
    const next = all.findIndex((row) => row.after !== null && row.after > after);
    const at = next < 0 ? all.length : all.findLastIndex((row, index) => index < next && row.kind === 'hunk');
    const heading: DiffRow = { kind: 'hunk', before: null, after: null, text: `@@ line ${after} @@` };
    all.splice(at, 0, heading, { kind: 'same', before: null, after, text });
  }
  return all;
}

function line({ kind, before, after, text }: DiffRow, isUncovered: boolean): Html {
  const mark = isUncovered && badge('no test runs this line', 'warn');
  const code = SIGNS[kind] + shorten(text.replace(/\r$/, ''), LINE_CHARACTERS);
  // prettier-ignore
  return html`<tr class="${kind}${isUncovered && ' uncovered'}"><td>${before}</td><td>${after}</td><td><code>${code}</code>${mark}</td></tr>`;
}
