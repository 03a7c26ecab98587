import { digest } from '../basics/digest.ts';
import type { Ticket } from './ticket.ts';

/** The configured lanes that the labels name, in any letter case. */
export function lanesNamedBy(labels: string[], lanes: string[]): string[] {
  const named = new Set(labels.map((label) => label.toLowerCase()));
  return lanes.filter((lane) => named.has(lane.toLowerCase()));
}

/** Null unless exactly one lane is named: there is never a default. */
export function laneOf(labels: string[], lanes: string[]): string | null {
  const [lane, ...others] = lanesNamedBy(labels, lanes);
  return others.length === 0 ? (lane ?? null) : null;
}

/** What a plan is made for, and so what an approval binds to. */
export function basisOf(ticket: Pick<Ticket, 'summary' | 'description' | 'labels'>, lanes: string[]): string {
  return digest([ticket.summary.trim(), ticket.description.trim(), laneOf(ticket.labels, lanes)]);
}
