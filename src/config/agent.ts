import * as z from 'zod';
import { Hosts } from './egress.ts';
import { Amount, Count, Duration, Text, TextList } from './values.ts';

const Prices = z.strictObject({
  input: Amount.describe('Dollars for a million tokens read'),
  output: Amount.describe('Dollars for a million tokens written'),
});

const common = {
  env: z.record(z.string(), z.coerce.string()).default({}).describe('Extra variables for this agent'),
  hosts: Hosts.optional().describe('Hosts that this agent alone may reach, beside those in `egress.allow`'),
  turns: Count.optional().describe('Replaces the ceiling on turns for this role'),
  usd: Amount.optional().describe('The most that one call may spend'),
  timeout: Duration.optional().describe('Replaces limits.agentTimeout for this role'),
  silence: Duration.optional().describe('Replaces limits.agentSilence for this role'),
  prices: Prices.optional().describe('Turns tokens into dollars where the agent reports no cost'),
};

const CommandAgent = z.strictObject({
  kind: z.literal('command').describe('Any program that reads a prompt and prints an answer'),
  command: z.array(Text).min(1).describe('The program and its arguments'),
  ...common,
});

const CodingCli = z.strictObject({
  kind: z.enum(['claude', 'codex', 'gemini', 'opencode']).describe('The coding CLI'),
  command: TextList.optional().describe('The program, where it is not on PATH under its usual name'),
  model: Text.optional().describe("The model; absent, the CLI's own default"),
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
  .describe('Used while this agent is unavailable');

export const AgentConfig = z.discriminatedUnion('kind', [
  CommandAgent.extend({ fallback }),
  CodingCli.extend({ fallback }),
]);
export type AgentConfig = z.infer<typeof AgentConfig>;
