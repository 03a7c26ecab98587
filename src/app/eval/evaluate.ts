import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { createGit } from '../../adapters/git/git-cli.ts';
import { UsageError } from '../../basics/errors.ts';
import type { LoadedConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { configFor, type Setting } from '../../evaluation/case-config.ts';
import { figuresOf, type CaseResult, type Figures, type Trial } from '../../evaluation/figures.ts';
import { loadCases, shippedCases, type Case } from '../../evaluation/load-cases.ts';
import { outcomeOf } from '../../evaluation/outcome.ts';
import { runTrials, type TrialPlan } from '../../evaluation/run-trials.ts';
import { installLoader } from '../../evaluation/typescript-loader.ts';
import { gateNamed } from '../../gates/table.ts';
import { laneOf } from '../../run/lane-choice.ts';
import { configure, type Configured } from '../configured.ts';
import { hostFor } from '../host.ts';
import { reviewCheckout } from '../review/review-checkout.ts';
import type { CommandRuntime, Runtime } from '../runtime.ts';
import { withTempDir } from '../temp-dir.ts';
import { writeRepository } from './case-repository.ts';

export interface EvalOptions {
  criticOnly?: true;
  lane?: string;
  repeats: number;
  cases?: string;
  only?: string;
}

export interface Evaluation extends Figures {
  cases: number;
  repeats: number;
  criticOnly: boolean;
  lane: string | null;
  results: CaseResult[];
}

/** `report` is called as each trial ends, and is also given the total number of trials. */
export async function evaluateCritic(
  runtime: CommandRuntime,
  options: EvalOptions,
  report: (subject: Case, trial: Trial, total: number) => void,
): Promise<Evaluation> {
  const { cwd, installation } = runtime;
  const { repeats, criticOnly = false } = options;
  const configured = await configure(runtime, cwd);
  const { config } = configured.loaded;
  const lane = laneNamed(config, options.lane);
  const dir = options.cases === undefined ? shippedCases(installation.root) : resolve(cwd, options.cases);
  const cases = await loadCases(dir, options.only);

  const startedAt = Date.now();
  return withTempDir('tools', async (tools) => {
    const loaded = await sandboxed(configured, tools);
    const env = criticOnly ? {} : await installLoader(installation.root, tools);
    const plan: TrialPlan = {
      cases,
      repeats,
      concurrency: config.concurrency,
      ceilingUsd: config.limits.dayUsd,
      perform: (subject, signal) =>
        review({ ...runtime, signal }, loaded, subject, { lane, env, criticOnly }),
      report: (subject, trial) => report(subject, trial, cases.length * repeats),
    };
    const results = await runTrials(plan, runtime.signal);
    const figures = figuresOf(results, Date.now() - startedAt);
    return { ...figures, cases: cases.length, repeats, criticOnly, lane, results };
  });
}

function laneNamed({ lanes }: Config, asked: string | undefined): string | null {
  if (asked === undefined) return null;
  const lane = laneOf([asked], Object.keys(lanes));
  if (lane !== null) return lane;
  throw new UsageError(`There is no lane "${asked}". Give --lane one of: ${Object.keys(lanes).join(', ')}.`);
}

/** Looks for the sandbox once, so that its absence is one warning and not one for each case. */
async function sandboxed({ loaded, installation, log }: Configured, tools: string): Promise<LoadedConfig> {
  const { config } = loaded;
  const host = await hostFor(loaded, installation, log);
  const sandboxPaths = { ...config.sandboxPaths, readable: [...config.sandboxPaths.readable, tools] };
  return { ...loaded, config: { ...config, sandboxPaths, sandbox: host.sandbox ? 'required' : 'off' } };
}

function review(
  runtime: Runtime,
  loaded: LoadedConfig,
  subject: Case,
  { criticOnly, ...setting }: Omit<Setting, 'repo'> & { criticOnly: boolean },
): Promise<Trial> {
  return withTempDir('review', async (dir) => {
    const [repo, scratch] = [join(dir, 'project.git'), join(dir, 'state')];
    const { config, lane } = configFor(loaded.config, subject, { ...setting, repo });
    await mkdir(scratch);
    await writeRepository(createGit(loaded.env, {}, runtime.signal), repo, subject);
    const startedAt = Date.now();
    const request = { scratch, repo, base: 'HEAD^', ticket: subject.ticket, plan: null, lane };
    const only = criticOnly || !subject.commands ? { gates: [gateNamed('critic')] } : {};
    const judgement = await reviewCheckout(runtime, { ...loaded, config }, { ...request, ...only });
    const { reason, gates, findings, spend } = judgement;
    const lastWords = findings[0]?.output?.trim().split('\n').at(-1);
    return {
      outcome: outcomeOf(subject.defect, judgement),
      reason: lastWords ? `${reason} ${lastWords}` : reason,
      gates: gates.map(({ name }) => name),
      findings,
      spend,
      durationMs: Date.now() - startedAt,
    };
  });
}
