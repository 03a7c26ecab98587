import type { GateStatus } from '../ports/forge.ts';
import type { Commit } from '../ports/repository.ts';
import type { Run } from '../run/run.ts';

export const BASE_WAS_REWRITTEN: GateStatus = {
  state: 'failure',
  description: 'It holds commits that a force-push took off the base. The ticket says what to do.',
};

/** The commit status of a pull request's head. `fellows` are the runs that have landed on it. */
export function gateStatus(head: string, uncleared: Commit[], siblings: Run[]): GateStatus {
  const [first] = uncleared;
  if (first) {
    const description = `Commit ${first.id.slice(0, 8)} is not reviewed. Comment @critic on the ticket.`;
    return { state: 'pending', description };
  }
  const waived = siblings.flatMap(waivedIn);
  const verdict =
    waived.length === 0 ? 'Every change passed its review.' : `Waived by a person: ${waived.join(', ')}.`;
  const isTested = siblings.some(({ release }) => release.landing?.commit === head);
  return {
    state: 'success',
    description: isTested ? verdict : `${verdict} The lane's commands ran before the last merge.`,
  };
}

function waivedIn({ key, release: { landing }, decisions: { overrides } }: Run): string[] {
  if (landing?.results === undefined) return overrides.length > 0 ? [`findings of ${key}`] : [];
  return Object.entries(landing.results).flatMap(([gate, { result }]) =>
    result === 'waived' ? `${gate} of ${key}` : [],
  );
}
