import { Lane } from '../config/lane.ts';
import type { Config } from '../config/schema.ts';
import { laneOf } from '../run/lane-choice.ts';
import type { Case } from './load-cases.ts';

/** Stands for the top-level settings. No configured lane has a space in its name. */
const NO_LANE = 'no lane';

export interface Setting {
  /** The lane that was asked for. */
  lane: string | null;
  repo: string;
  env: Record<string, string>;
}

/**
 * The team's config with one lane, on the case's repository and commands. That lane is the one asked for, else
 * the case's own, else the only one. It keeps its name, by which what it has learned is found.
 */
export function configFor(
  config: Config,
  subject: Case,
  { lane: asked, repo, env }: Setting,
): { config: Config; lane: string } {
  const names = Object.keys(config.lanes);
  const only = names.length === 1 ? names[0] : undefined;
  const lane = asked ?? laneOf([subject.lane ?? ''], names) ?? only ?? NO_LANE;
  // Without commands only the critic runs, so this one never does.
  const commands = subject.commands ?? { test: 'false' };
  const own = config.lanes[lane] ?? Lane.parse({ commands });
  return {
    lane,
    config: { ...config, lanes: { [lane]: { ...own, repo, commands, env: { ...own.env, ...env } } } },
  };
}
