import type { AgentResult } from '../ports/agent.ts';
import type { Redact } from './redact-all.ts';
import { redactAnswer } from './redact-outside.ts';

/** All agent output is redacted here. */
export function redactResult(given: AgentResult, redact: Redact): AgentResult {
  const result = given.refused ? { ...given, refused: given.refused.map((host) => redact(host)) } : given;
  const transcript = redact(result.transcript);
  switch (result.kind) {
    case 'answered':
      return { ...result, transcript, text: redactAnswer(result.text, redact) };
    case 'capped':
      return { ...result, transcript };
    case 'failed':
    case 'unavailable':
      return { ...result, transcript, reason: redact(result.reason) };
  }
}
