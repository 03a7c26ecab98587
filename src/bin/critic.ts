// The critic process: one job on stdin, one agent call, one AgentResult on stdout.
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { createAgent } from '../adapters/agents/create-agent.ts';
import { Host } from '../adapters/process/host.ts';
import { messageOf } from '../basics/errors.ts';
import { AgentSpec } from '../config/agent.ts';
import { Brief } from '../gates/critic/brief.ts';
import { questionFor } from '../gates/critic/question.ts';
import { AgentRequest } from '../ports/agent.ts';

/** What the critic process reads on stdin. */
const Job = z.object({
  /** Its environment is the process's own. */
  host: Host.omit({ env: true }),
  agent: AgentSpec,
  brief: Brief,
  /** Asks for the agent's output as it arrives, in lines of `output BASE64` before the result. */
  live: z.boolean().optional(),
  request: AgentRequest.omit({ prompt: true, answerSchema: true, role: true }),
});

/** A flood must not crowd the result out of what the daemon reads. */
const RELAYED_CHARS = 2 * 1024 * 1024;

try {
  const { host, agent, brief, request, live } = Job.parse(await json(process.stdin), { jitless: true });
  const question = await questionFor(brief);
  const stop = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => stop.abort());

  let relayedChars = 0;
  const relay = (text: string): void => {
    relayedChars += text.length;
    if (live && relayedChars <= RELAYED_CHARS)
      process.stdout.write(`output ${Buffer.from(text).toString('base64')}\n`);
  };

  const judge = createAgent(agent, Host.parse({ ...host, env: { ...process.env } }));
  const result = await judge.run(
    { ...request, ...question, role: brief.role, access: 'read' },
    stop.signal,
    relay,
  );
  process.stdout.write(`${JSON.stringify(result)}\n`);
} catch (error) {
  const reason =
    error instanceof z.ZodError ? `The job is malformed.\n${z.prettifyError(error)}` : messageOf(error);
  process.stderr.write(`${reason}\n`);
  process.exitCode = 1;
}
