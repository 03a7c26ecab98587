import { z } from 'zod';
import { AgentSpec } from '../config/agent.ts';
import { Brief } from '../gates/critic/brief.ts';
import { AgentRequest } from '../ports/agent.ts';
import { Host } from './process/host.ts';

/** What the critic process reads on stdin. */
export const Job = z.object({
  /** Its environment is the process's own. */
  host: Host.omit({ env: true }),
  agent: AgentSpec,
  brief: Brief,
  /** Asks for the agent's output as it arrives, in lines of `output BASE64` before the result. */
  live: z.boolean().optional(),
  request: AgentRequest.omit({ prompt: true, answerSchema: true, role: true }),
});
export type Job = z.infer<typeof Job>;
