import { distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { blankCodeBlocks, withUnixLineEnds } from '../basics/code-blocks.ts';
import { UsageError } from '../basics/errors.ts';
import { oneLine } from '../basics/markdown.ts';
import { explainIssues } from '../config/reading/schema-problems.ts';
import { Text, TextList } from '../config/values.ts';
import { parseYaml } from '../config/reading/yaml-source.ts';
import { withCriteriaInDescription, type TicketDraft } from '../ports/tracker.ts';
import { isCriteriaLabel } from './criteria-section.ts';

const MAX_CHARACTERS = 1_000_000;

const FRONT_MATTER_START = /^\s*---[ \t]*\n/;
const FRONT_MATTER_END = /^(?:---|\.\.\.)[ \t]*$/m;
const HEADING =
  /^ {0,3}#{1,6}(?:[^\S\n]+|(?=\p{L}))(\S.*)$|^ {0,3}([^\s#*>-].*)\n {0,3}(?:=+|-{2,})[ \t]*$/mu;

/** A heading may end in a colon or in closing marks, which are no part of the summary unless a backslash says so. */
const HEADING_END = /(?:(?<![:\\]) ?:)?(?: #+)?$/;

export const TicketKey = Text.transform((key) => key.toUpperCase()).refine(
  (key) => /^(?=.*[A-Z])[A-Z0-9]\w*(?:[.-]\w+)*-\d+$/.test(key),
  'must look like PAY-1: a project, a hyphen and a number',
);

const FrontMatter = z.object({
  key: TicketKey.optional(),
  epic: TicketKey.optional(),
  labels: TextList.default([]).transform((labels) => [
    ...new Set(labels.flatMap((label) => label.split(/[,;\s]+/)).filter(Boolean)),
  ]),
});
type FrontMatter = z.infer<typeof FrontMatter>;

/** A Markdown file: optional front matter, the first heading as the summary, and the rest as the description. */
export function parseTicketFile(text: string, name: string): TicketDraft {
  if (text.length > MAX_CHARACTERS) {
    const limit = MAX_CHARACTERS.toLocaleString('en-US');
    throw new UsageError(
      `${name} is longer than the limit of ${limit} characters. Shorten or split the ticket.`,
    );
  }
  const { yaml, body } = splitFrontMatter(withUnixLineEnds(text), name);
  const { key = null, epic = null, labels } = readFrontMatter(yaml, name);

  const heading = HEADING.exec(blankCodeBlocks(body));
  const summary = oneLine(heading?.[1] ?? heading?.[2] ?? '')
    .replace(HEADING_END, '')
    .replace(/\\([#:])$/, '$1');
  if (!heading || summary === '' || isCriteriaLabel(summary)) {
    throw new UsageError(
      `${name} has no summary. Start the ticket with a heading, such as "# Reject negative refunds".`,
    );
  }
  const around = [body.slice(0, heading.index), body.slice(heading.index + heading[0].length)];
  const description = around
    .map((part) => part.replace(/^\s*\n/, '').trimEnd())
    .filter(Boolean)
    .join('\n\n');
  return { key, summary, description, labels, epic };
}

/** The normalised file, which `parseTicketFile` reads back. No value can be mistaken for another field. */
export function formatTicketFile(draft: TicketDraft): string {
  const { key, epic, labels, summary, description } = withCriteriaInDescription(draft);
  const heading = oneLine(summary).replace(/:$|(?<= #*|\\)#$/, '\\$&');
  const fields = Object.entries({ key, labels, epic })
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`);
  const text = `---\n${fields.join('')}---\n\n# ${heading}\n\n${description}`;
  return `${text.trimEnd()}\n`;
}

function splitFrontMatter(text: string, name: string): { yaml: string; body: string } {
  const start = FRONT_MATTER_START.exec(text)?.[0];
  if (start === undefined) return { yaml: '', body: text };
  const rest = text.slice(start.length);
  const end = FRONT_MATTER_END.exec(rest);
  if (!end) throw new UsageError(`${name} never closes its front matter. Add a line with "---" after it.`);
  // The opening lines stay, empty, so that errors give the file's own line numbers.
  const yaml = start.replace(/[^\n]/g, '') + rest.slice(0, end.index);
  return { yaml, body: rest.slice(end.index + end[0].length) };
}

function readFrontMatter(yaml: string, name: string): FrontMatter {
  const source = parseYaml(yaml, name);
  const written = z.record(z.string(), z.unknown()).safeParse(source.data());
  if (!written.success) {
    throw source.refusal([{ path: [], text: 'The front matter must be lines such as "labels: [api]"' }]);
  }
  const keys = Object.keys(written.data);
  const data = Object.fromEntries(
    keys.filter((key) => written.data[key] !== '').map((key) => [key.toLowerCase(), written.data[key]]),
  );
  const result = FrontMatter.safeParse(data);
  const invalid = explainIssues(FrontMatter, data, result.error?.issues ?? []).map(({ path, text }) => ({
    path: path.map((part) => keys.find((key) => key.toLowerCase() === part) ?? part),
    text,
  }));
  // Other tools keep their own keys here, so only a likely misspelling of one of ours is refused.
  const slips = keys.flatMap((key) =>
    Object.keys(FrontMatter.shape)
      .filter((known) => !(known in data) && key.toLowerCase() !== known)
      .filter((known) => distance(key.toLowerCase(), known) <= known.length / 3)
      .map((known) => ({ path: [key], text: `is not a known key. Did you mean "${known}"?` })),
  );
  if (!result.success || slips.length > 0) throw source.refusal([...invalid, ...slips]);
  return result.data;
}
