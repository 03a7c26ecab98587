import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../../basics/errors.ts';
import { paragraphs } from '../../basics/markdown.ts';
import { loadConfig } from '../../config/load.ts';
import { readText } from '../../config/read-text.ts';
import type { Config } from '../../config/schema.ts';
import { laneOf } from '../../run/lane-choice.ts';
import { parseTicketFile } from '../../tickets/ticket-file.ts';
import { reviewCheckout, type CheckoutReview } from '../review/review-checkout.ts';
import type { CommandRuntime } from '../runtime.ts';
import { withTempDir } from '../temp-dir.ts';

export interface ReviewOptions {
  repo: string;
  base: string;
  ticket: string;
  lane?: string;
  plan?: string;
}

export async function reviewRequested(
  runtime: CommandRuntime,
  options: ReviewOptions,
): Promise<CheckoutReview> {
  const { configFile, env, cwd } = runtime;
  const at = (path: string): string => resolve(cwd, path);
  if (!existsSync(configFile)) throw new UsageError(withoutConfig(configFile));
  const loaded = await loadConfig(configFile, env, at(options.repo));
  const ticket = parseTicketFile(await readText(at(options.ticket)), at(options.ticket));
  const plan =
    options.plan === undefined ? null : { name: at(options.plan), text: await readText(at(options.plan)) };
  const lane = laneFor(loaded.config, options.lane, ticket.labels);
  const request = { repo: at(options.repo), base: options.base, ticket, plan, lane };
  return withTempDir('review', (scratch) => reviewCheckout(runtime, loaded, { ...request, scratch }));
}

/** A test command guessed from the checkout would let the change under review choose its own check. */
function withoutConfig(file: string): string {
  return paragraphs(
    `${file} does not exist, and a review needs to know how to run the tests. Name a config with --config, or write that file. With your own test command, this is enough, and Claude Code is then the critic:`,
    'lanes:\n  app:\n    commands: { test: npm test }',
  );
}

function laneFor(config: Config, asked: string | undefined, labels: string[]): string {
  const lanes = Object.keys(config.lanes);
  const lane =
    asked === undefined
      ? (laneOf(labels, lanes) ?? (lanes.length === 1 ? lanes[0] : null))
      : laneOf([asked], lanes);
  if (lane) return lane;
  throw new UsageError(
    `${asked === undefined ? 'The ticket does not name one lane' : `There is no lane "${asked}"`}. Give --lane one of: ${lanes.join(', ')}.`,
  );
}
