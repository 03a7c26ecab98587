/**
 * Finished agent calls, written down before anything else is, so that a crash before the step's commit does
 * not pay for one twice.
 */
export interface Receipts {
  find(runId: string, callId: string): Promise<unknown>;
  keep(runId: string, callId: string, receipt: unknown): Promise<void>;
  /** Drops the run's receipts, once the step that made them has been committed. */
  clear(runId: string): Promise<void>;
}
