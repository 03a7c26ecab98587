import { quoted } from '../../basics/quoted.ts';
import type { AgentRequest } from '../../ports/agent.ts';

/** The policy travels in the line itself, where the writer cannot edit it. */
export function hookLine(hookEntry: string, { worktree, protectedPaths }: AgentRequest): string {
  // Base64 survives the CLIs that expand `$NAME` in their settings.
  const policy = Buffer.from(JSON.stringify({ worktree, ...protectedPaths })).toString('base64url');
  // Any exit code but 2 lets the call through, so a hook that breaks is made to deny.
  return `${[process.execPath, hookEntry, policy].map(quoted).join(' ')} || exit 2`;
}
