import { blankCodeBlocks, withUnixLineEnds } from '../../basics/code-blocks.ts';
import { paragraphs } from '../../basics/markdown.ts';
import { filesAt } from '../../knowledge/files.ts';
import type { History } from '../../ports/repository.ts';
import type { Ticket } from '../../run/ticket.ts';
import { ticketLink } from './account.ts';
import { PLACE } from './sections.ts';

/** Where the four forges look for a repository's one default template. */
const TEMPLATE_PATH =
  /^(?:(?:\.github|\.gitea|\.bitbucket|docs)\/)?pull_request_template(?:\.md|\.txt)?$|^\.gitlab\/merge_request_templates\/default\.md$/i;
const TEMPLATE_CHARACTERS = 10_000;

const HEADING = /^(?:#{1,6} +(.+)|\*\*(.+)\*\*:? *)$/gm;
const ABOUT_THE_CHANGE =
  /descri|summary|overview|\bwhat\b|(?<!type of |types of |kind of |breaking )\bchanges\b/i;
const ABOUT_THE_TICKET = /\b(?:issues?|tickets?|jira)\b/i;
const ABOUT_TESTS = /\btest|verif/i;

/** Read from the base, like the other conventions. Empty when there is none. */
export async function templateAt(history: History, base: string): Promise<string> {
  const files = await filesAt(history, base);
  const [template] = await files.read(files.paths.filter((path) => TEMPLATE_PATH.test(path)).slice(0, 1));
  return template?.text.slice(0, TEMPLATE_CHARACTERS) ?? '';
}

/** The template with the place for our summary marked, and what is known added under its headings. Nothing is ticked. */
export function fromTemplate(
  file: string,
  ticket: Pick<Ticket, 'key' | 'url'>,
  { rendersHtml }: { rendersHtml: boolean },
): string {
  const bare = withUnixLineEnds(file)
    .trim()
    .replace(/^---\n(?:\w+:[^]*?\n)---\n/, '');
  const template = rendersHtml ? bare : bare.replace(/<!--[^]*?-->/g, '');
  const headings = Array.from(blankCodeBlocks(template).matchAll(HEADING), (match) => ({
    text: match[1] ?? match[2] ?? '',
    end: match.index + match[0].length,
  }));

  const tickets = headings.find(({ text }) => ABOUT_THE_TICKET.test(text) && !ABOUT_THE_CHANGE.test(text));
  const tests = headings.find((heading) => heading !== tickets && ABOUT_TESTS.test(heading.text));
  const change = headings.find(
    (heading) =>
      heading !== tests && ABOUT_THE_CHANGE.test(heading.text) && !/\b(?:type|kind)\b/i.test(heading.text),
  );
  const additions = new Map([
    [tickets, ticketLink(ticket)],
    [
      tests,
      `The part on ${ticket.key} lists each criterion's tests, the checks that passed, and what was not checked.`,
    ],
    [change, PLACE],
  ]);
  const filled = headings.reduceRight((text, heading) => {
    const addition = additions.get(heading);
    return addition === undefined
      ? text
      : paragraphs(text.slice(0, heading.end), addition, text.slice(heading.end).replace(/^\n+/, ''));
  }, template);
  return change ? filled : paragraphs(PLACE, filled);
}
