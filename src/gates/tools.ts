import type { Agents } from '../agents/agent-call.ts';
import type { Playbook } from '../agents/prompts/playbook.ts';
import type { Protection } from '../basics/protection.ts';
import { configuredLane } from '../branches/context.ts';
import type { Lane } from '../config/schema.ts';
import type { LearnedChange } from '../knowledge/learned/change.ts';
import { activeChanges } from '../knowledge/learned/folder.ts';
import type { BaseResults } from '../ports/base-results.ts';
import type { Log } from '../ports/log.ts';
import type { Shell } from '../ports/shell.ts';
import type { ReadSources } from '../ports/syntax.ts';
import type { Run } from '../run/run.ts';
import { LaneCommands } from './commands/lane-commands.ts';

/** What this machine offers for writing and judging code. It needs no tracker, forge or store. */
export interface LocalServices extends Pick<
  Agents,
  'config' | 'agent' | 'judge' | 'outages' | 'redact' | 'clock'
> {
  playbookOf: (lane: string) => Playbook;
  protectionOf: (lane: Lane) => Promise<Protection>;
  shell: Shell;
  bases: BaseResults;
  readSources: ReadSources;
  /** Where `learn` keeps what people have accepted. */
  learnedDir: string;
  /** Our own credentials. */
  secrets: string[];
  log: Log;
}

/** Whose work it is, and where it is logged and paid for. */
interface Assignment extends Pick<Agents, 'journal' | 'receiptFor' | 'budgetFrom' | 'signal'> {
  laneName: string;
  ticket: Pick<Run, 'key' | 'keys'>;
  slot: number;
}

/** All that a gate may use, for one ticket in one lane. */
export interface Tools extends Pick<LocalServices, 'config' | 'secrets' | 'redact' | 'log' | 'readSources'> {
  lane: Lane;
  playbook: Playbook;
  commands: LaneCommands;
  agents: Agents;
  /** Reads what earlier gates and commands kept. */
  artefact: (name: string) => Promise<string | null>;
  protection: () => Promise<Protection>;
  learned: () => Promise<LearnedChange[]>;
}

export function toolsFor(services: LocalServices, assignment: Assignment): Tools {
  const { config, secrets, redact, log, readSources } = services;
  const { laneName, ticket, journal } = assignment;
  const lane = configuredLane(config, laneName);
  return {
    config,
    secrets,
    redact,
    log,
    readSources,
    lane,
    playbook: services.playbookOf(laneName),
    commands: new LaneCommands({ ...services, ...assignment, lane }),
    agents: { ...services, ...assignment, lane, ticketKey: ticket.key },
    artefact: (name) => journal.artefact(name),
    protection: () => services.protectionOf(lane),
    learned: () => activeChanges(services.learnedDir, laneName),
  };
}
