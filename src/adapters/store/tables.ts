import type { Generated } from 'kysely';

export interface Tables {
  leases: { run_id: string; epoch: number };
  /** `json` is the run. The other columns repeat what queries need of it. */
  runs: {
    id: string;
    key: string;
    need: string;
    lane_branch: string | null;
    finished_at: number | null;
    summary: string;
    json: string;
  };
  events: { id: Generated<number>; run_id: string; at: number; kind: string; summary: string; data: string };
  artefacts: { run_id: string; name: string; text: string };
  /** One row an agent call, and one for all the calls that only a ticket's record knew of. */
  calls: {
    id: string;
    run_id: string;
    role: string;
    at: number;
    duration_ms: number;
    calls: number;
    unpriced_calls: number;
    usd: number;
    input_tokens: number;
    output_tokens: number;
  };
  passes: { run_id: string; id: string; flaky: number; output: string };
  submissions: {
    kind: string;
    digest: string;
    key: string | null;
    holder: string;
    held_at: number;
    first_at: number;
  };
  settings: { name: string; value: string };
}
