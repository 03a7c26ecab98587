import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { reviewCheckout, type CheckoutReview } from '../../app/review/review-checkout.ts';
import { UsageError } from '../../basics/errors.ts';
import { paragraphs } from '../../basics/markdown.ts';
import { loadConfig } from '../../config/load.ts';
import { readText } from '../../config/read-text.ts';
import type { Config } from '../../config/schema.ts';
import { findingsInBrief } from '../../gates/critic/review-comment.ts';
import { gateLines } from '../../reports/gates.ts';
import { laneOf } from '../../run/lane-choice.ts';
import { describeCost } from '../../run/spend.ts';
import { parseTicketFile } from '../../tickets/ticket-file.ts';
import { EXIT, printable, type Terminal } from '../terminal.ts';

interface ReviewOptions {
  repo: string;
  base: string;
  ticket: string;
  lane?: string;
  plan?: string;
  json?: true;
}

const EXIT_FOR = { pass: EXIT.ok, fail: EXIT.failed, escalate: EXIT.needsPerson };

export async function review(
  terminal: Terminal,
  configFile: string,
  options: ReviewOptions,
): Promise<number> {
  const at = (path: string): string => resolve(terminal.cwd, path);
  if (!existsSync(configFile)) throw new UsageError(withoutConfig(configFile));
  const loaded = await loadConfig(configFile, terminal.env, at(options.repo));
  const ticket = parseTicketFile(await readText(at(options.ticket)), at(options.ticket));
  const plan =
    options.plan === undefined ? null : { name: at(options.plan), text: await readText(at(options.plan)) };
  const lane = laneFor(loaded.config, options.lane, ticket.labels);

  const scratch = await mkdtemp(join(tmpdir(), 'lanekeeper-review-'));
  try {
    const result = await reviewCheckout(terminal, loaded, {
      scratch,
      repo: at(options.repo),
      base: options.base,
      ticket,
      plan,
      lane,
    });
    terminal.stdout.write(
      options.json ? `${JSON.stringify(result, null, 2)}\n` : `${printable(describe(result))}\n`,
    );
    return EXIT_FOR[result.verdict];
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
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

function describe({ verdict, reason, gates, findings, notes, report, spend }: CheckoutReview): string {
  return paragraphs(
    `${verdict.toUpperCase()}: ${reason}`,
    gateLines(gates).join('\n'),
    findingsInBrief([...findings.filter(({ source }) => source !== 'critic'), ...notes]),
    report?.trim(),
    `${describeCost(spend)}.`,
  );
}
