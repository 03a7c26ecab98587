import { bullets, code, codeBlock, excerpt, paragraphs, section, table } from '../basics/markdown.ts';
import {
  changedTestsSection,
  describeTest,
  PROOF_HEADINGS,
  proofCells,
  survivorsSection,
} from '../gates/proof/shown.ts';
import { placeOf } from '../run/finding.ts';
import type { Evidence } from '../run/parts/review.ts';
import type { Plan } from '../run/plan.ts';
import type { Run } from '../run/run.ts';
import { describeCost } from '../run/spend.ts';
import type { Ticket } from '../run/ticket.ts';
import { gateLines, gateResultsOf, inOrder } from './gates.ts';
import { planProse } from './plan.ts';

const BODY_CHARACTERS = 30_000;
const SECTION = /<!-- lanekeeper:(\S+) (\S+) -->\r?\n[^]*?<!-- \/lanekeeper -->/g;

/** People's and models' words must not become HTML or a mention, nor end our section. */
function inert(markdown: string): string {
  return markdown
    .split(/(^```[^]*?^```$|`[^`\n]+`)/m)
    .map((part, index) =>
      index % 2 === 1
        ? part
        : part
            .replaceAll('<', '&lt;')
            .replaceAll('```', '\\`\\`\\`')
            .replace(/(?<!\w)@(?=\w)/g, '@\u200b'),
    )
    .join('');
}

function oneLine(text: string): string {
  return inert(excerpt(text, 1000).replace(/\s+/g, ' '));
}

function folded(summary: string, content: string): string {
  return `<details><summary>${summary}</summary>\n\n${content}\n\n</details>`;
}

function evidenceOf({ gate, line, result, output }: Evidence): string {
  const outcome = result === 'flaky' ? 'flaky: failed once, then passed' : result;
  const title =
    gate === 'red'
      ? `Red: without the change, the new tests ${outcome}`
      : `${gate === 'test' ? 'Green: test' : gate} ${outcome}`;
  return folded(title, codeBlock(`$ ${line}\n${excerpt(output, 1500)}`));
}

/** One ticket's part of the description. */
export function ticketSection(ticket: Ticket, run: Run, plan: Plan): string {
  const title = `${ticket.url?.startsWith('http') ? `[${ticket.key}](${ticket.url})` : ticket.key}: ${oneLine(ticket.summary)}`;
  const reviews = run.history.reviews.map(({ round, reviewer, verdict, total, name, commit }) => {
    return `Round ${round}, ${reviewer}: **${verdict}**${total === null ? '' : `, ${total}/10`} on ${commit.slice(0, 8)} (${code(name)})`;
  });
  const results = run.release.landing?.results ? inOrder(run.release.landing.results) : gateResultsOf(run);
  const { tested } = run.review;
  const content = paragraphs(
    `## ${title}`,
    section(
      '**Overridden by a person**',
      run.decisions.overrides.map(
        ({ author, reason, commit, gate }) =>
          `${oneLine(author)} waived the findings on ${commit.slice(0, 8)}: ${oneLine(reason)}${gate === undefined ? '' : ` (${oneLine(gate)} gate)`}`,
      ),
    ),
    section(
      `**Gates**, as of ${run.release.landing?.commit.slice(0, 8) ?? 'the last review'}`,
      gateLines(results).map(oneLine),
    ),
    table(
      ['Criterion', ...PROOF_HEADINGS],
      plan.criteria.map(({ id, text }) =>
        [`${id}: ${text}`, ...proofCells(tested.criteria.find((one) => one.id === id)?.tests ?? [])].map(
          oneLine,
        ),
      ),
    ),
    inert(paragraphs(changedTestsSection(tested.changed), survivorsSection(tested))),
    section('**Reviews**', reviews),
    section(
      '**Noticed, not blocking**',
      run.review.notes
        .slice(0, 10)
        .map((note) => oneLine(`${note.source} ${placeOf(note) ?? ''}: ${note.text}`)),
    ),
    section(
      '**The writer assumed**',
      run.build.assumptions
        .slice(0, 10)
        .map((item) => oneLine(`${item.question} ${item.default} (${item.impact} impact)`)),
    ),
    folded(
      `${run.planning.plan?.authored ? 'Plan' : 'Approved plan'}, v${plan.version}`,
      inert(excerpt(planProse(plan), 8000)),
    ),
    tested.proving.length > 0 &&
      folded('New and edited tests', inert(bullets(tested.proving.map(describeTest)))),
    ...run.review.evidence.map(evidenceOf),
    `${describeCost(run.budget.spend)}.`,
  );
  return `<!-- lanekeeper:${ticket.id} ${ticket.key} -->\n${content.replace(/<!--(?= \/?lanekeeper)/g, '<!-')}\n<!-- /lanekeeper -->`;
}

/** Puts one ticket's section into the description, leaving other tickets' sections and people's words as they are. */
export function withSection(body: string, ticketId: string, text: string): string {
  const isThere = [...body.matchAll(SECTION)].some(([, id]) => id === ticketId);
  const whole = isThere
    ? body.replace(SECTION, (found, id) => (id === ticketId ? text : found))
    : paragraphs(body.trim(), text);
  // When room runs out, the oldest plans and outputs go first: they are on the tickets too.
  let excess = whole.length - BODY_CHARACTERS;
  const fitted = whole.replace(SECTION, (found) =>
    found.replace(/<details>[^]*?<\/details>\s*/g, (details) => {
      if (excess <= 0) return details;
      excess -= details.length;
      return '';
    }),
  );
  return fitted.slice(0, BODY_CHARACTERS);
}

export function titleFor(body: string, laneBranch: string, ticket: Ticket): string {
  const keys = [...body.matchAll(SECTION)].map(([, , key]) => key);
  const title =
    keys.length > 1
      ? `${laneBranch}: ${keys.join(', ')}`
      : `${ticket.key}: ${ticket.summary.replace(/\s+/g, ' ')}`;
  return title.length > 200 ? `${title.slice(0, 199)}…` : title;
}
