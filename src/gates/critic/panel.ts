import type { z } from 'zod';
import { promptOf, type Playbook } from '../../agents/prompts/playbook.ts';
import type { Reviewer } from '../../agents/prompts/reviewers.ts';
import { paragraphs } from '../../basics/markdown.ts';
import type { Lane } from '../../config/schema.ts';
import type { FileChange } from '../../ports/file-change.ts';
import { isBlocking, type Finding } from '../../run/finding.ts';
import { findingsFrom, ReviewerAnswer } from './answers.ts';
import { consult, type Ask, type Broken, type Judge, type Material } from './ask-judge.ts';
import { shows, touches } from './reach.ts';

export type { Reviewer } from '../../agents/prompts/reviewers.ts';

/** One call of the panel. */
export interface Seat {
  name: string;
  /** Another reviewer, whose questions this one asks too. */
  inPlaceOf?: string;
  /** The files outside the diff that caused this reviewer to be chosen. */
  reached?: string[];
}

export interface PanelReview {
  name: string;
  approved: boolean;
  findings: Finding[];
}

export interface PanelOptions {
  highRisk: string[];
  hasInterfaceCommand: boolean;
}

export function panelOptions({ highRisk, commands }: Lane): PanelOptions {
  return { highRisk, hasInterfaceCommand: commands.interface !== undefined };
}

/** Who joins the critic in the staged flow. It goes by what changed, never by what the ticket says of itself. */
export function panelFor(
  changes: FileChange[],
  playbook: Pick<Playbook, 'reviewers'>,
  options: PanelOptions,
): Reviewer[] {
  const called = playbook.reviewers.filter(
    ({ always, when }) => always || when.some((sign) => shows(changes, sign)),
  );
  const isHighRisk = called.some(({ marksHighRisk }) => marksHighRisk) || touches(changes, options.highRisk);
  return playbook.reviewers
    .filter((reviewer) => called.includes(reviewer) || (isHighRisk && reviewer.onHighRisk))
    .filter(({ criticStandsIn }) => !criticStandsIn)
    .filter(({ needsInterfaceCommand }) => options.hasInterfaceCommand || !needsInterfaceCommand);
}

export async function runPanel(
  seats: Seat[],
  material: Material,
  playbook: Playbook,
  ask: Ask,
): Promise<{ kind: 'reviewed'; reviews: PanelReview[] } | (Broken & { findings: Finding[] })> {
  const calls = seats.map((seat) => runReviewer(seat, material, playbook, ask));
  // An outage must not leave the others running behind the caller's back.
  await Promise.allSettled(calls);
  const outcomes = await Promise.all(calls);
  const reasons = outcomes.flatMap((outcome) => (outcome.kind === 'broken' ? outcome.reason : []));
  const reviews = outcomes.flatMap((outcome) => (outcome.kind === 'broken' ? [] : outcome.review));
  if (reasons.length === 0) return { kind: 'reviewed', reviews };
  const findings = reviews.flatMap((review) => review.findings);
  return { kind: 'broken', reason: [...new Set(reasons)].join('\n'), findings };
}

async function runReviewer(
  { name, inPlaceOf, reached = [] }: Seat,
  material: Material,
  playbook: Playbook,
  ask: Ask,
): Promise<{ kind: 'reviewed'; review: PanelReview } | Broken> {
  const role = `reviewer:${name}`;
  const focus = paragraphs(
    promptOf(playbook, `reviewers/${name}`),
    inPlaceOf && `You are the ${inPlaceOf} reviewer too, and that matters as much:`,
    inPlaceOf && promptOf(playbook, `reviewers/${inPlaceOf}`),
  );
  const reviewer: Judge<z.infer<typeof ReviewerAnswer>> = {
    title: `The ${name} reviewer`,
    template: 'reviewer',
    answer: ReviewerAnswer,
    brief: (call) => ({ ...call, kind: 'reviewer', role, name, focus, reached }),
  };
  const outcome = await consult(reviewer, material, playbook, ask);
  if (outcome.kind === 'broken') return outcome;
  const remarks = outcome.answers.flatMap((answer) => answer.findings);
  const findings = findingsFrom(role, remarks);
  return { kind: 'reviewed', review: { name, approved: !findings.some(isBlocking), findings } };
}
