import { inert } from '../basics/inert.ts';
import { distinctBy } from '../basics/lists.ts';
import { code, excerpt, oneLine, paragraphs, section, shorten, table } from '../basics/markdown.ts';
import { NO_REPORT } from '../gates/proof/grounds.ts';
import {
  asChanged,
  changedTestsSection,
  PROOF_HEADINGS,
  proofCells,
  survivorsSection,
} from '../gates/proof/shown.ts';
import { findingId, gravestFirst, placeOf, type Finding } from '../run/finding.ts';
import type { Plan } from '../run/plan.ts';
import { assumptionId, describeAssumption, type Assumption } from '../run/planning/assumptions.ts';
import { correctionsOf } from '../run/planning/corrections.ts';
import type { Run } from '../run/run.ts';
import { describeCost } from '../run/spend.ts';
import type { Ticket } from '../run/ticket.ts';
import { correctionOf } from './corrections.ts';
import { gateLines, type NamedResult } from './gates.ts';

const APPROACH_CHARACTERS = 4000;
const MOST_LISTED = 25;
/** Most changes have no use for these, so a line for each would bury what really went unchecked. */
const OCCASIONAL_GATES = ['learned', 'knowledge', 'devCritic', 'panel'];

export function inALine(text: string): string {
  return inert(oneLine(excerpt(text, 1000)));
}

export function listed(heading: string, items: string[]): string | false {
  const more = items.length - MOST_LISTED;
  return section(heading, [
    ...items.slice(0, MOST_LISTED).map(inALine),
    ...(more > 0 ? [`and ${more} more, which are on the ticket`] : []),
  ]);
}

function attachmentLink(ticket: Ticket, name: string): string {
  const url = ticket.attachments.findLast((attachment) => attachment.name === name)?.url ?? ticket.url;
  return url?.startsWith('http') ? `[${name}](${url})` : code(name);
}

export function planName({ planning }: Run, { version }: Plan): string {
  return `${planning.plan?.authored ? 'Plan' : 'Approved plan'}, v${version}`;
}

/** Never cut short: a person who approves the work accepts them all. */
export function assumptionsSection(run: Run, assumptions: Assumption[]): string {
  const corrections = correctionsOf(run);
  const lines = assumptions.map((item, index) => {
    const overruling = corrections.findLast(({ question }) => question === item.question);
    const changedBy = overruling?.id ?? correctionOf(run, assumptionId(index));
    return `${oneLine(excerpt(describeAssumption(item, index), 1000))}${asChanged(changedBy)}`;
  });
  const caveat = corrections.length > 0 ? ', which the corrections outrank' : '';
  return paragraphs(section(`**Assumptions**${caveat}`, lines));
}

/** All that a person needs to decide on one ticket's work. `results` are the gates' results on the commit `at`. */
export function workAccount(
  ticket: Ticket,
  run: Run,
  plan: Plan,
  { results, at, flowsOwn }: { results: NamedResult[]; at: string; flowsOwn: string },
): string {
  const { tested, remaining, notes } = run.review;
  const passed = results.filter(({ result }) => result === 'passed').map(({ name }) => name);
  const knowledge = results.find(({ name, result }) => name === 'knowledge' && result === 'passed');
  return paragraphs(
    run.planning.guidance.length > 0
      ? '**The plan**, as it was written before the corrections'
      : plan.authored && '**The plan**',
    // A heading of the planner's would seem to end this ticket's part.
    inert(shorten(plan.approach.trim(), APPROACH_CHARACTERS)).replace(/^#{1,2}(?= )/gm, '###'),
    table(
      ['Criterion', ...PROOF_HEADINGS],
      plan.criteria.map(({ id, text }) => {
        const tests = tested.criteria.find((one) => one.id === id)?.tests ?? [];
        return [`${id}${asChanged(correctionOf(run, id))}: ${text}`, ...proofCells(tests)].map(inALine);
      }),
    ),
    inert(flowsOwn),
    listed(
      '**Findings that remain**',
      distinctBy(gravestFirst([...remaining, ...notes]), findingId).map(describe),
    ),
    inert(paragraphs(changedTestsSection(tested.changed), survivorsSection(tested))),
    plan.assumptions.length > 0
      ? inert(assumptionsSection(run, plan.assumptions))
      : 'No assumptions were made.',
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
    knowledge && `**Knowledge base:** ${inALine(knowledge.reason)}`,
    section('**Plan and reviews**', [
      ...(run.planning.plan
        ? [`${planName(run, plan)}: ${attachmentLink(ticket, run.planning.plan.name)}`]
        : []),
      ...run.history.reviews
        .slice(-MOST_LISTED)
        .map(
          ({ round, reviewer, verdict, total, name, commit }) =>
            `Round ${round}, ${reviewer}: **${verdict}**${total === null ? '' : `, ${total}/10`} on ${commit.slice(0, 8)} (${attachmentLink(ticket, name)})`,
        ),
    ]),
    `${describeCost(run.budget.spend)}.`,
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
