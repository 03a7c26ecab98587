import * as z from 'zod';
import { AgentConfig } from './agent.ts';
import { suggestion } from './reading/nearest.ts';

export const AUTHORS = [
  'planner',
  'writer',
  'router',
  'recon',
  'clarifier',
  'author',
  'triage',
  'retrospective',
];
const JUDGES = ['critic', 'devCritic', 'specGate', 'arbiter', 'hotfixArbiter', 'learner'];
const ROLES = [...AUTHORS, ...JUDGES];

const Role = z.string().regex(new RegExp(`^(?:${ROLES.join('|')}|reviewer:[\\w.-]+)$`), {
  error: ({ input }) => {
    const typed = String(input);
    const name = /[:\s/._-]\s*([\w.-]+)$/.exec(typed)?.[1] ?? 'NAME';
    return `is not a role. ${suggestion(typed, [...ROLES, `reviewer:${name}`])}`;
  },
});

export const RoleAgents = z.record(Role, AgentConfig).default({});
