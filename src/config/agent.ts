import * as z from 'zod';
import { Hosts } from './egress.ts';
import { Amount, Count, Duration, Text, TextList } from './values.ts';

const Prices = z.strictObject({
  input: Amount.describe('Dollars per million input tokens'),
  output: Amount.describe('Dollars per million output tokens'),
});

const common = {
  env: z.record(z.string(), z.coerce.string()).default({}).describe('Extra environment variables'),
  hosts: Hosts.optional().describe('Hosts that this agent may reach in addition to `egress.allow`'),
  turns: Count.optional().describe('Maximum turns per call'),
  usd: Amount.optional().describe('Cost limit per call, in dollars'),
  timeout: Duration.optional().describe('Overrides `limits.agentTimeout`'),
  silence: Duration.optional().describe('Overrides `limits.agentSilence`'),
  prices: Prices.optional().describe('Token prices, for an agent that reports no cost'),
};

const CommandAgent = z.strictObject({
  kind: z.literal('command').describe('Any program that reads a prompt and prints an answer'),
  command: z.array(Text).min(1).describe('The program and its arguments'),
  ...common,
});

const CodingCli = z.strictObject({
  kind: z.enum(['claude', 'codex', 'gemini', 'opencode']).describe('The coding CLI'),
  command: TextList.optional().describe('The program, if it is not on PATH under its usual name'),
  model: Text.optional().describe("The model. Default: the CLI's own"),
  ...common,
});

const parsedDurations = { timeout: z.number().optional(), silence: z.number().optional() };

/** One program as the config loader leaves it, durations in milliseconds. The critic process reads it in this form. */
export const AgentSpec = z.discriminatedUnion('kind', [
  z.object({ ...CommandAgent.shape, ...parsedDurations }),
  z.object({ ...CodingCli.shape, ...parsedDurations }),
]);
export type AgentSpec = z.infer<typeof AgentSpec>;

const fallback = z
  .discriminatedUnion('kind', [CommandAgent, CodingCli])
  .optional()
  .describe('The agent to use while this one is unavailable');

export const AgentConfig = z.discriminatedUnion('kind', [
  CommandAgent.extend({ fallback }),
  CodingCli.extend({ fallback }),
]);
export type AgentConfig = z.infer<typeof AgentConfig>;
