import * as z from 'zod';
import { backoffMs, isBackingOff } from '../../basics/backoff.ts';
import { digest } from '../../basics/digest.ts';
import { parseJson } from '../../basics/json.ts';
import { allowListOf } from '../../config/egress.ts';
import type { CommandDeps } from './executor.ts';
import { TestRun } from './test-run.ts';

/** What a lane's commands gave on a commit that no ticket has touched. */
export const BaseResult = z.object({
  at: z.number(),
  /** `red` has tests that fail. With `broken` the suite cannot run at all. */
  state: z.enum(['sound', 'red', 'broken']),
  /** The command that `run` is of. */
  command: z.string(),
  run: TestRun,
  /** The `rowIdOf` each test that failed in both of two runs. */
  failedTwice: z.array(z.string()),
  /** How often in a row it was broken for a cause that may pass by itself, such as a registry that is down. */
  setbacks: z.number(),
});
export type BaseResult = z.infer<typeof BaseResult>;

type Keeper = Pick<CommandDeps, 'config' | 'lane' | 'bases' | 'clock'>;

/** Changes with whatever in the config bears on the result. */
export function baseResultId({ config, lane }: Pick<Keeper, 'config' | 'lane'>, commit: string): string {
  const {
    commands: { setup, build, test },
    env,
    directory,
    testReport,
    network,
  } = lane;
  const { sandbox, sandboxPaths, limits } = config;
  const allow = allowListOf(config, lane);
  return digest([
    commit,
    setup,
    build,
    test,
    env,
    directory,
    testReport,
    network,
    sandbox,
    sandboxPaths,
    limits.commandTimeout,
    ...(allow ? [allow] : []),
  ]);
}

export async function storedBaseResult(keeper: Keeper, commit: string): Promise<BaseResult | null> {
  return parseJson(BaseResult, (await keeper.bases.read(baseResultId(keeper, commit))) ?? '') ?? null;
}

export function isDueAgain({ config, clock }: Keeper, { at, setbacks }: BaseResult): boolean {
  return (
    setbacks > 0 &&
    !isBackingOff(at + backoffMs(setbacks, config.pollInterval), clock.now(), config.pollInterval)
  );
}
