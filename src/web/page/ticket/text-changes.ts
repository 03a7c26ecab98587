import { diffArrays, diffWordsWithSpace, type Change } from 'diff';
import { html } from 'hono/html';
import type { Html } from '../../layout.ts';
import { nothing } from '../parts.ts';

/** Comparing takes quadratic time. Texts that differ by more words than this are shown whole. */
const MOST_EDITS = 300;

/** The lines that differ between two Markdown texts, under their headings, with the words that differ marked. */
export function textChanges(before: string, after: string): Html {
  const parts = diffArrays(linesOf(before), linesOf(after));
  let heading: string | undefined;
  const rows = parts.flatMap(({ added, removed, value }, index): Html[] => {
    if (!added && !removed) {
      heading = value.findLast((line) => line.startsWith('#')) ?? heading;
      return [];
    }
    const other = parts[index + (added ? -1 : 1)];
    const [own, others] = [
      plain(value),
      (added ? other?.removed : other?.added) ? plain(other?.value ?? []) : '',
    ];
    const words =
      others && diffWordsWithSpace(added ? others : own, added ? own : others, { maxEditLength: MOST_EDITS });
    const above = heading === undefined ? [] : [html`<p class="hunk">${plain([heading])}</p>`];
    heading = undefined;
    const text = words ? marked(words, added) : own;
    return [
      ...above,
      html`<p class="${added ? 'added' : 'removed'}">
        <span class="unseen">${added ? 'Added:' : 'Removed:'} </span><span class="text">${text}</span>
      </p>`,
    ];
  });
  return rows.length === 0 ? nothing('The text is the same.') : html`<div class="changes">${rows}</div>`;
}

function linesOf(text: string): string[] {
  return text.split('\n').filter((line) => line.trim() !== '');
}

/** Marks could not be drawn across the words that differ, so they are left out. */
function plain(lines: string[]): string {
  return lines
    .join('\n')
    .replace(/`+|\*\*(?=\w)|(?<=[\w:.])\*\*|^#+ /gm, '')
    .replace(/^- /gm, '• ');
}

function marked(words: Change[], isNew: boolean): (Html | string)[] {
  return words.map(({ added, removed, value }) => {
    if (added) return isNew ? html`<ins>${value}</ins>` : '';
    if (removed) return isNew ? '' : html`<del>${value}</del>`;
    return value;
  });
}
