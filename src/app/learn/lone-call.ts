import { join } from 'node:path';
import { layOutGitDir } from '../../adapters/git/clone.ts';
import type { Host } from '../../adapters/process/host.ts';
import type { AgentSpec } from '../../config/agent.ts';
import type { Config } from '../../config/schema.ts';
import type { AgentRequest } from '../../ports/agent.ts';
import { withTempDir } from '../temp-dir.ts';

const TURNS = 12;

export type LoneRequest = Omit<AgentRequest, 'prompt' | 'answerSchema' | 'role'>;

/** A read-only agent call outside any run: in an empty repository, and clear of a running daemon's state. */
export function loneCall<T>(
  { host, config, spec, ticketKey }: { host: Host; config: Config; spec: AgentSpec; ticketKey: string },
  call: (host: Host, request: LoneRequest) => Promise<T>,
): Promise<T> {
  const { agentTimeout, agentSilence, ticketUsd } = config.limits;
  return withTempDir('learn', async (dir) => {
    const worktree = join(dir, 'empty');
    await layOutGitDir(join(worktree, '.git'), 'main');
    return call(
      { ...host, processDir: join(dir, 'processes'), scratchDir: join(dir, 'scratch') },
      {
        ticketKey,
        worktree,
        access: 'read',
        limits: {
          timeoutMs: spec.timeout ?? agentTimeout,
          silenceMs: spec.silence ?? agentSilence,
          turns: spec.turns ?? TURNS,
          usd: spec.usd ?? ticketUsd,
        },
        env: {},
        readable: [],
        protectedPaths: { globs: [], unlocked: [] },
      },
    );
  });
}
