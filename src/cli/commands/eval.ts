import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createGit } from '../../adapters/git/git-cli.ts';
import { openStore } from '../../adapters/open-store.ts';
import { createTracker } from '../../adapters/trackers/create-tracker.ts';
import { writeCaseFromRun, type Archive } from '../../app/eval/add-case.ts';
import { writeRepository } from '../../app/eval/case-repository.ts';
import { hostFor } from '../../app/host.ts';
import { createLog } from '../../app/logger.ts';
import { reviewCheckout } from '../../app/review/review-checkout.ts';
import { lazyRepositories } from '../../app/services.ts';
import { UsageError } from '../../basics/errors.ts';
import { countOf } from '../../basics/markdown.ts';
import { loadConfig, type LoadedConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { configFor, type Setting } from '../../evaluation/case-config.ts';
import { figuresOf, type Trial } from '../../evaluation/figures.ts';
import { loadCases, shippedCases, type Case } from '../../evaluation/load-cases.ts';
import { outcomeOf } from '../../evaluation/outcome.ts';
import { defectAt } from '../../evaluation/past-review.ts';
import { runTrials } from '../../evaluation/run-trials.ts';
import { figureRows, provenance, shortfallRows } from '../../evaluation/summary.ts';
import { installLoader } from '../../evaluation/typescript-loader.ts';
import { criticGate } from '../../gates/critic/critic-gate.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import { laneOf } from '../../run/lane-choice.ts';
import { columns, EXIT, printable, type Terminal } from '../terminal.ts';

export interface EvalOptions {
  criticOnly?: true;
  lane?: string;
  repeats: number;
  cases?: string;
  only?: string;
  json?: true;
}

export interface AddOptions {
  defect?: string;
  clean?: true;
  review?: string;
  cases?: string;
}

export async function evaluate(
  terminal: Terminal,
  configFile: string,
  options: EvalOptions,
): Promise<number> {
  const { cwd, installation, stdout, stderr } = terminal;
  const { repeats, criticOnly = false } = options;
  const given = await loadConfig(configFile, terminal.env, cwd);
  const lane = laneNamed(given.config, options.lane);
  const dir = options.cases === undefined ? shippedCases(installation.root) : resolve(cwd, options.cases);
  const cases = await loadCases(dir, options.only);

  const startedAt = Date.now();
  const tools = await mkdtemp(join(tmpdir(), 'lanekeeper-tools-'));
  let done = 0;
  try {
    const loaded = await sandboxed(terminal, given, tools);
    const env = criticOnly ? {} : await installLoader(installation.root, tools);
    const results = await runTrials(
      {
        cases,
        repeats,
        concurrency: given.config.concurrency,
        ceilingUsd: given.config.limits.dayUsd,
        perform: (subject, signal) =>
          review({ ...terminal, signal }, loaded, subject, { lane, env, criticOnly }),
        report({ name }, { outcome, reason }) {
          const why = outcome === 'error' ? `. ${reason}` : '';
          stderr.write(printable(`[${++done}/${cases.length * repeats}] ${name}: ${outcome}${why}\n`));
        },
      },
      terminal.signal,
    );
    const figures = figuresOf(results, Date.now() - startedAt);
    const report = { ...figures, cases: cases.length, repeats, criticOnly, lane, results };
    const text = [columns(shortfallRows(results)), columns(figureRows(figures)), `${provenance(results)}\n`];
    stdout.write(
      options.json ? `${JSON.stringify(report, null, 2)}\n` : printable(text.filter(Boolean).join('\n')),
    );
    return figures.errors > 0 ? EXIT.failed : EXIT.ok;
  } finally {
    await rm(tools, { recursive: true, force: true });
  }
}

function laneNamed({ lanes }: Config, asked: string | undefined): string | null {
  if (asked === undefined) return null;
  const lane = laneOf([asked], Object.keys(lanes));
  if (lane !== null) return lane;
  throw new UsageError(`There is no lane "${asked}". Give --lane one of: ${Object.keys(lanes).join(', ')}.`);
}

/** Looks for the sandbox once, so that its absence is one warning and not one for each case. */
async function sandboxed(terminal: Terminal, loaded: LoadedConfig, tools: string): Promise<LoadedConfig> {
  const { config, secrets } = loaded;
  const host = await hostFor(loaded, terminal.installation, createLog(terminal, createRedactor(secrets)));
  const sandboxPaths = { ...config.sandboxPaths, readable: [...config.sandboxPaths.readable, tools] };
  return { ...loaded, config: { ...config, sandboxPaths, sandbox: host.sandbox ? 'required' : 'off' } };
}

async function review(
  terminal: Terminal,
  loaded: LoadedConfig,
  subject: Case,
  { criticOnly, ...setting }: Omit<Setting, 'repo'> & { criticOnly: boolean },
): Promise<Trial> {
  const dir = await mkdtemp(join(tmpdir(), 'lanekeeper-review-'));
  const [repo, scratch] = [join(dir, 'project.git'), join(dir, 'state')];
  const { config, lane } = configFor(loaded.config, subject, { ...setting, repo });
  try {
    await mkdir(scratch);
    await writeRepository(createGit(loaded.env, {}, terminal.signal), repo, subject);
    const startedAt = Date.now();
    const judgement = await reviewCheckout(
      terminal,
      { ...loaded, config },
      {
        scratch,
        repo,
        base: 'HEAD^',
        ticket: subject.ticket,
        plan: null,
        lane,
        ...((criticOnly || !subject.commands) && { gates: [criticGate] }),
      },
    );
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
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

export async function addCase(
  terminal: Terminal,
  configFile: string,
  key: string,
  options: AddOptions,
): Promise<number> {
  if (!options.clean && !options.defect)
    throw new UsageError('Say what the right answer was: give --defect FILE[:LINE] or --clean.');
  const { signal, stdout, stderr } = terminal;
  const loaded = await loadConfig(configFile, terminal.env);
  const { stateDir, tracker } = loaded.config;
  const log = createLog(terminal, createRedactor(loaded.secrets));
  const readTicket: Archive['readTicket'] = async (id) =>
    (await createTracker(tracker, { stateDir, log, signal })).read(id);
  const dir = resolve(terminal.cwd, options.cases ?? join(dirname(loaded.file), 'eval-cases'));

  const store = await openStore(loaded.config, 'read');
  try {
    const { file, leftOut, isCut } = await writeCaseFromRun(
      { loaded, store, repositories: lazyRepositories(loaded, () => null), readTicket, signal },
      { key, review: options.review, defect: options.defect ? defectAt(options.defect) : null, dir },
    );
    const omitted = countOf(leftOut.length, 'file');
    if (isCut)
      stderr.write(`The repository is large, so the case leaves out ${omitted} and runs no commands.\n`);
    else if (leftOut.length > 0) stderr.write(`The case holds only text, and leaves out ${omitted}.\n`);
    stderr.write(`Run it with: lanekeeper eval --cases ${dir}\n`);
    stdout.write(`${file}\n`);
    return EXIT.ok;
  } finally {
    await store.close();
  }
}
