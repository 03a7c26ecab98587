import { UsageError } from '../../../basics/errors.ts';

const QUOTED = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/gs;

/** The query with what is inside its quotes blanked, so that a keyword there is not taken for one. */
function masked(jql: string): string {
  return jql.replaceAll(QUOTED, (text) => `"${'_'.repeat(text.length - 2)}"`);
}

/** The user's query without its ORDER BY, in parentheses, so that what we add applies to all of it. */
export function userQueryOf(jql: string): string {
  const filter = jql.slice(0, /\border\s+by\b/i.exec(masked(jql))?.index).trim();
  if (filter !== '') return `(${filter})`;
  throw new UsageError('tracker.jql only sorts. Say which tickets are ours, such as: project = PAY');
}

export function quoted(value: string): string {
  return `"${value.replaceAll(/["\\]/g, '\\$&')}"`;
}

/** A relative time depends on neither our clock nor the account's time zone. */
export function changedWithin(userQuery: string, ms: number | null): string {
  const recent = ms === null ? '' : ` AND updated >= -${Math.max(1, Math.ceil(ms / 60_000))}m`;
  // An order that no edit changes keeps a ticket from slipping between two pages.
  return `${userQuery}${recent} ORDER BY created ASC`;
}

/** The values in each `field = x` and `field in (x, y)`. */
export function valuesOf(jql: string, field: 'project' | 'labels'): string[][] {
  const clause = new RegExp(String.raw`\b${field}(?:\s*=\s*("_*"|[^\s()]+)|\s+in\s*\(([^()]*)\))`, 'dgi');
  return [...masked(jql).matchAll(clause)].map(({ indices }) => {
    const text = jql.slice(...(indices?.[1] ?? indices?.[2] ?? [0, 0]));
    const values = text.match(new RegExp(String.raw`${QUOTED.source}|[^\s,]+`, 'gs')) ?? [];
    return values.map((value) => value.replace(/^(["'])(.*)\1$/s, '$2').replaceAll(/\\(.)/g, '$1'));
  });
}

export function projectsOf(jql: string): string[] {
  return [...new Set(valuesOf(jql, 'project').flat())];
}

/** Labels without which no ticket matches. */
export function requiredLabels(jql: string): string[] {
  if (/\bor\b|\|\||(?<!\bis\s+)\bnot\b(?!\s+in\b)|!(?![=~])/i.test(masked(jql))) return [];
  return valuesOf(jql, 'labels')
    .filter((values) => values.length === 1)
    .flat();
}
