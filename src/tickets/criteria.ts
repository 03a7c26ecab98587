import type { Criterion } from '../run/plan.ts';
import { criteriaSections, indentOf, LIST_MARKER } from './criteria-section.ts';

const CHECK_BOX = /^(?:\\?\[[ xX]?\\?\](?!\()|[☐☑✓✔✅]\uFE0F?|\([/x]\)) */u;
const OWN_NUMBER =
  /^[*_[(]{0,2}AC[ -]?#?\d+(?:\.\d+)*\b[*_\])]{0,2} ?[:.)\-–—]?(?:\*\*|__)?(?<!AC \d+)(?: +|$)/i;
const STEP = /^[*_]{0,2}(scenario|given|when|then|and|but)\b/i;
const ESCAPED_MARK = /^\\(?=[-+*#>`~])|(?<=^\d+)\\(?=[.)])/;
const TABLE_RULE = /^(?=.*\|)[ |:]*-[ |:-]*$/;

interface Item {
  text: string;
  indent: number;
  /** Set off by a bullet, a number, a table row or Given/When/Then, and not merely by a line break. */
  marked: boolean;
}

/** The acceptance criteria that a description lists, then any more in the criteria field, numbered in order. */
export function criteriaOf(description: string, field = ''): Criterion[] {
  const described = listedIn(description);
  const labelled = listedIn(field);
  const kept = labelled.length > 0 ? labelled : listedIn(`# Acceptance criteria\n\n${field}`);
  return [...described, ...kept.filter((text) => !described.includes(text))].map((text, index) => ({
    id: `AC${index + 1}`,
    text,
  }));
}

function listedIn(text: string): string[] {
  return criteriaSections(text).flatMap((lines) => criteriaIn(tablesAsLists(lines)));
}

function criteriaIn(lines: string[]): string[] {
  const items: Item[] = [];
  for (const [index, line] of lines.entries()) {
    if (line === '') continue;
    const item = itemOn(line);
    const current = items.at(-1);
    const joint = current && jointBetween(current, item, line, lines[index - 1] === '');
    if (current && joint) current.text += `${joint}${item.text}`;
    else items.push(item);
  }
  // Beside a list, plain sentences introduce it or remark on it.
  const criteria = items.some((item) => item.marked) ? items.filter((item) => item.marked) : items;
  return criteria
    .map((item) => item.text.replace(/ +/g, ' ').trim())
    .filter((text) => /[\p{L}\p{N}]/u.test(text));
}

function itemOn(line: string): Item {
  const text = `${line} `.replace(LIST_MARKER, '').trim().replace(CHECK_BOX, '').replace(OWN_NUMBER, '');
  const marked = text !== line.trim() || stepOf(text) === 'given' || stepOf(text) === 'scenario';
  // A backslash at the end is Markdown's line break.
  return { text: text.replace(/\\$/, '').replace(ESCAPED_MARK, ''), indent: indentOf(line), marked };
}

/** What joins this line to the criterion above it, or nothing when it starts one of its own. */
function jointBetween(current: Item, item: Item, line: string, afterBlank: boolean): string | undefined {
  if (continuesScenario(current.text, item.text) && !OWN_NUMBER.test(line)) return ' ';
  if (current.marked && item.indent > current.indent + 1) {
    return LIST_MARKER.test(line) && !/[:;,.]$|^$/.test(current.text) ? '; ' : ' ';
  }
  if (current.marked && current.text === '' && !item.marked) return ' ';
  if (item.marked || afterBlank) return undefined;
  if (current.marked) return ' ';
  const isWrapped = /^\p{Lu}.*[^.!?]$/u.test(current.text) && /^\p{Ll}+\b/u.test(item.text);
  return isWrapped ? ' ' : undefined;
}

function continuesScenario(soFar: string, text: string): boolean {
  const step = stepOf(text);
  if (step === undefined || step === 'scenario') return false;
  if (step === 'given') return stepOf(soFar) === 'scenario' && !/\bthen\b/i.test(soFar);
  if (step === 'when') return /\bgiven\b|^\W*scenario/i.test(soFar) && !/\bthen\b/i.test(soFar);
  return /\b(?:given|when)\b/i.test(soFar);
}

function stepOf(text: string): string | undefined {
  return STEP.exec(text)?.[1]?.toLowerCase();
}

/** Each row becomes a list item. Its cells keep their column's name where there are several. */
function tablesAsLists(lines: string[]): string[] {
  let columns: string[] = [];
  return lines.map((line, index) => {
    if (TABLE_RULE.test(line)) return '';
    if (TABLE_RULE.test(lines[index + 1] ?? '') || line.startsWith('||')) {
      columns = cellsOf(line.replaceAll('||', '|'));
      return '';
    }
    if (!line.includes('|')) columns = [];
    if (columns.length === 0 && !line.startsWith('|')) return line;
    const cells = cellsOf(line)
      .map((text, column) => ({ text, name: columns[column] }))
      .filter(
        ({ text }, column) =>
          text !== '' && !(column === 0 && /^\W*(?:AC[ -]?)?\d+\W*$/i.test(text) && isIdColumn(columns[0])),
      );
    return `- ${cells.map(({ text, name }) => (name && cells.length > 1 ? `${name}: ${text}` : text)).join('; ')}`;
  });
}

function isIdColumn(name = ''): boolean {
  return /^\W*(?:id|no|nr|number|ref|ac)?\W*$/i.test(name);
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replaceAll('\\|', '|').trim());
}
