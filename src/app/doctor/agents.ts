import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { createAgent } from '../../adapters/agents/create-agent.ts';
import { agentPresence } from '../../adapters/agents/presence.ts';
import type { Host } from '../../adapters/process/host.ts';
import { CAPS } from '../../agents/agent-call.ts';
import { digest } from '../../basics/digest.ts';
import type { AgentSpec } from '../../config/agent.ts';
import { allowListOf } from '../../config/egress.ts';
import { agentFor } from '../../config/roles.ts';
import type { Config } from '../../config/schema.ts';
import { checking, failure, pass, warning, type Diagnosis } from '../../ports/diagnosis.ts';
import { dollars } from '../../run/spend.ts';

const PROMPT = 'This call only checks that you can be reached. Use no tool, and answer with the word OK.';
const LIMITS = { timeoutMs: 120_000, silenceMs: 120_000, turns: 2, usd: 0.5 };

interface Tools {
  host: Host;
  trialDir: string;
  signal: AbortSignal;
  run: boolean;
}

interface Used {
  spec: AgentSpec;
  allow: string[] | undefined;
  roles: Set<string>;
}

/** One line for each agent, with the roles that it plays. With `run`, one more for a real call. */
export async function checkAgents(config: Config, tools: Tools): Promise<Diagnosis[]> {
  const agents = new Map<string, Used>();
  for (const lane of Object.values(config.lanes)) {
    const add = (spec: AgentSpec, role: string): void => {
      const id = digest([spec.kind, spec.command, spec.env, spec.kind !== 'command' && spec.model]);
      const used = agents.get(id) ?? { spec, allow: allowListOf(config, lane), roles: new Set<string>() };
      agents.set(id, used);
      used.roles.add(role);
    };
    for (const role of [
      'planner',
      'writer',
      'critic',
      ...Object.keys({ ...config.agents, ...lane.agents }),
    ]) {
      const agent = agentFor(config, lane, role);
      add(agent, role);
      if (agent.fallback) add(agent.fallback, `fallback for ${role}`);
    }
  }
  const lines = [...agents.values()].map((used) =>
    checking(`Agent (${[...used.roles].join(', ')})`, 'Check that it runs by hand.', async (subject) => {
      const found = { ...(await agentPresence(used.spec, tools.host, tools.signal)), subject };
      return tools.run && found.level !== 'failure'
        ? [found, await tinyCall(`${subject}: a call`, used, tools)]
        : found;
    }),
  );
  return (await Promise.all(lines)).flat();
}

async function tinyCall(
  subject: string,
  { spec, allow }: Used,
  { host, trialDir, signal }: Tools,
): Promise<Diagnosis> {
  const result = await createAgent(spec, host).run(
    {
      role: 'doctor',
      ticketKey: 'DOCTOR-1',
      prompt: PROMPT,
      worktree: await mkdtemp(join(trialDir, 'agent-')),
      access: 'read',
      answerSchema: null,
      limits: LIMITS,
      env: {},
      readable: [],
      allow,
      protectedPaths: { globs: [], unlocked: [] },
    },
    signal,
  );
  signal.throwIfAborted();
  const where = host.sandbox ? ' inside the sandbox' : '';
  const { durationMs, usage } = result;
  if (result.kind === 'answered')
    return pass(
      subject,
      `It answered${where} in ${(durationMs / 1000).toFixed(1)} s${usage.usd === null ? '' : `, for ${dollars(usage.usd)}`}.`,
    );
  const detail = `It gave no answer${where}. ${result.kind === 'capped' ? `It reached ${CAPS[result.cap]}.` : result.reason}`;
  // A program of the user's own may know only the roles that it plays.
  return spec.kind === 'command' && result.kind !== 'unavailable'
    ? warning(subject, detail, 'Have it print anything for the role `doctor`, once it has reached its model.')
    : failure(subject, detail, 'Check its login, its model and the network.');
}
