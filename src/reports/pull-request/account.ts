import { inert } from '../../basics/inert.ts';
import { distinctBy } from '../../basics/lists.ts';
import {
  bullets,
  code,
  codeBlock,
  excerpt,
  oneLine,
  paragraphs,
  section,
  shorten,
  table,
} from '../../basics/markdown.ts';
import { NO_REPORT } from '../../gates/proof/grounds.ts';
import {
  changedTestsSection,
  describeTest,
  PROOF_HEADINGS,
  proofCells,
  survivorsSection,
} from '../../gates/proof/shown.ts';
import { findingId, gravestFirst, placeOf, type Finding } from '../../run/finding.ts';
import type { Evidence } from '../../run/parts/review.ts';
import { withAssumptions, type Plan } from '../../run/plan.ts';
import type { Run } from '../../run/run.ts';
import { describeCost } from '../../run/spend.ts';
import type { Ticket } from '../../run/ticket.ts';
import { gateLines, gateResultsOf, inOrder, type NamedResult } from '../gates.ts';
import { planProse } from '../plan.ts';

const APPROACH_CHARACTERS = 2500;
const MOST_LISTED = 25;
/** Most changes have no use for these, so a line for each would bury what really went unchecked. */
const OCCASIONAL_GATES = ['learned', 'knowledge', 'devCritic', 'panel'];

function inALine(text: string): string {
  return inert(oneLine(excerpt(text, 1000)));
}

function listed(heading: string, items: string[]): string | false {
  const more = items.length - MOST_LISTED;
  return section(heading, [
    ...items.slice(0, MOST_LISTED).map(inALine),
    ...(more > 0 ? [`and ${more} more, which are on the ticket`] : []),
  ]);
}

export function ticketLink({ key, url }: Pick<Ticket, 'key' | 'url'>): string {
  return url?.startsWith('http') ? `[${key}](${url})` : key;
}

function attachmentLink(ticket: Ticket, name: string): string {
  const url = ticket.attachments.findLast((attachment) => attachment.name === name)?.url ?? ticket.url;
  return url?.startsWith('http') ? `[${name}](${url})` : code(name);
}

/** What the pull request says of one ticket. All that a decision needs stands before the first fold. */
export function ticketAccount(
  ticket: Ticket,
  run: Run,
  plan: Plan,
  { rendersHtml }: { rendersHtml: boolean },
): string {
  const { landing } = run.release;
  const results = landing?.results ? inOrder(landing.results) : gateResultsOf(run);
  const { tested, remaining, notes } = run.review;
  const passed = results.filter(({ result }) => result === 'passed').map(({ name }) => name);
  const at = landing?.commit.slice(0, 8) ?? 'the last review';
  const planName = `${run.planning.plan?.authored ? 'Plan' : 'Approved plan'}, v${plan.version}`;

  return paragraphs(
    `## ${ticketLink(ticket)}: ${inALine(ticket.summary)}`,
    // A heading of the planner's would seem to end this ticket's part.
    inert(shorten(plan.approach.trim(), APPROACH_CHARACTERS)).replace(/^#{1,2}(?= )/gm, '###'),
    table(
      ['Criterion', ...PROOF_HEADINGS],
      plan.criteria.map(({ id, text }) =>
        [`${id}: ${text}`, ...proofCells(tested.criteria.find((one) => one.id === id)?.tests ?? [])].map(
          inALine,
        ),
      ),
    ),
    listed(
      '**Findings that remain**',
      distinctBy(gravestFirst([...remaining, ...notes]), findingId).map(describe),
    ),
    inert(paragraphs(changedTestsSection(tested.changed), survivorsSection(tested))),
    listed(
      '**Assumptions**',
      withAssumptions(run.build.assumptions, plan.assumptions).map(
        (item) => `${item.question} ${item.default} (${item.impact} impact)`,
      ),
    ),
    listed(
      '**Overridden by a person**',
      run.decisions.overrides.map(
        ({ author, reason, commit, gate }) =>
          `${author} waived the findings on ${commit.slice(0, 8)}: ${reason}${gate === undefined ? '' : ` (${gate} gate)`}`,
      ),
    ),
    listed(
      '**Known failures**, which fail on the base too',
      [...new Set(run.review.evidence.flatMap(({ knownFailures = [] }) => knownFailures))].map(code),
    ),
    listed('**Waived or not checked**', exceptions(run, plan, results)),
    passed.length > 0 && `**Passed** on ${at}: ${passed.join(', ')}.`,
    section('**Plan and reviews**', [
      ...(run.planning.plan ? [`${planName}: ${attachmentLink(ticket, run.planning.plan.name)}`] : []),
      ...run.history.reviews
        .slice(-MOST_LISTED)
        .map(
          ({ round, reviewer, verdict, total, name, commit }) =>
            `Round ${round}, ${reviewer}: **${verdict}**${total === null ? '' : `, ${total}/10`} on ${commit.slice(0, 8)} (${attachmentLink(ticket, name)})`,
        ),
    ]),
    `${describeCost(run.budget.spend)}.`,
    // Where nothing can be folded, the plan and the commands' output would bury the rest.
    rendersHtml
      ? paragraphs(
          folded(`Gates, as of ${at}`, bullets(gateLines(results).map(inALine))),
          folded(planName, inert(excerpt(planProse(plan), 8000))),
          tested.proving.length > 0 &&
            folded('New and edited tests', inert(bullets(tested.proving.map(describeTest)))),
          ...run.review.evidence.map(evidenceOf),
        )
      : listed('**New and edited tests**', tested.proving.map(describeTest)),
  );
}

function describe(finding: Finding): string {
  const place = placeOf(finding);
  return `**${finding.severity}**, from ${finding.source}${place === null ? '' : `, ${code(place)}`}: ${finding.text}`;
}

function exceptions({ review, release }: Run, plan: Plan, results: NamedResult[]): string[] {
  const unusual = results.filter(({ result, reason }) => result !== 'passed' || reason.includes(NO_REPORT));
  const unused = unusual.filter(
    ({ name, result }) => result === 'not run' && OCCASIONAL_GATES.includes(name),
  );
  return [
    ...gateLines(unusual.filter((one) => !unused.includes(one))),
    ...(unused.length > 0 ? [`${unused.map(({ name }) => name).join(', ')}: not run.`] : []),
    ...review.evidence
      .filter(({ result }) => result === 'flaky')
      .map(({ gate }) => `The ${gate} command is flaky: it failed once, then passed.`),
    ...plan.unlocks.map((path) => `The plan allows a change to the protected file ${code(path)}.`),
    ...release.widened.map(
      ({ path }) => `${code(path)} joined the plan for a request here, with no new approval.`,
    ),
  ];
}

function folded(summary: string, content: string): string {
  return `<details><summary>${summary}</summary>\n\n${content}\n\n</details>`;
}

function evidenceOf({ gate, line, result, output, knownFailures }: Evidence): string {
  const outcome = `${result === 'flaky' ? 'flaky: failed once, then passed' : result}${knownFailures ? ', but for the known failures' : ''}`;
  const title =
    gate === 'red'
      ? `Red: without the change, the new tests ${outcome}`
      : `${gate === 'test' ? 'Green: test' : gate} ${outcome}`;
  return folded(title, codeBlock(`$ ${line}\n${excerpt(output, 1500).replaceAll('[//]: #', '[//] #')}`));
}
