import { findProgram } from '../../adapters/process/paths.ts';
import { UsageError } from '../../basics/errors.ts';

export const CODING_CLIS = ['claude', 'codex', 'gemini', 'opencode'] as const;

/** Looks, and starts nothing. */
export function isInstalled(kind: string, env: Record<string, string>): boolean {
  return findProgram(kind, env, '/') !== undefined;
}

export function requireCodingCli(kind: string): void {
  if (CODING_CLIS.some((known) => known === kind)) return;
  throw new UsageError(`--agent takes one of ${CODING_CLIS.join(', ')}, and "${kind}" is none of them.`);
}
