import { backoffMs } from '../basics/backoff.ts';
import { digest } from '../basics/digest.ts';
import type { AgentSpec } from '../config/agent.ts';

export interface Outage {
  reason: string;
  failures: number;
  since: number;
  until: number;
}

/** An agent that one ticket finds unavailable is left alone by all of them for a while. */
export class AgentOutages {
  readonly #outages = new Map<string, Outage>();

  current(spec: AgentSpec, now: number): Outage | null {
    const outage = this.#outages.get(identityOf(spec));
    // A clock that is set back must not stretch the wait.
    return outage && outage.since <= now && now < outage.until ? outage : null;
  }

  /** Those that had not ended by that time. */
  since(at: number): Outage[] {
    return [...this.#outages.values()].filter(({ until }) => until > at);
  }

  failed(spec: AgentSpec, reason: string, now: number, pollIntervalMs: number): Outage {
    const failures = (this.#outages.get(identityOf(spec))?.failures ?? 0) + 1;
    const outage = { reason, failures, since: now, until: now + backoffMs(failures, pollIntervalMs) };
    this.#outages.set(identityOf(spec), outage);
    return outage;
  }

  answered(spec: AgentSpec): void {
    this.#outages.delete(identityOf(spec));
  }
}

/** Roles that differ only in their ceilings use the same account, and so share its outages. */
function identityOf(spec: AgentSpec): string {
  return digest([spec.kind, spec.command, spec.env, spec.kind === 'command' ? null : spec.model]);
}
