import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { createGit } from '../../adapters/git/git-cli.ts';
import { withStore } from '../../adapters/open-store.ts';
import { UsageError } from '../../basics/errors.ts';
import { writeWhole } from '../../basics/write-whole.ts';
import { diffOfWork } from '../../branches/own-diff.ts';
import { decodeText } from '../../config/read-text.ts';
import { CaseFile } from '../../evaluation/case.ts';
import { chooseReview, defectAt, ticketText } from '../../evaluation/past-review.ts';
import { Review } from '../../gates/critic/review-score.ts';
import type { Store } from '../../ports/store.ts';
import { redactFields } from '../../redaction/redact-outside.ts';
import { configure, trackerFor, type Configured } from '../configured.ts';
import type { CommandRuntime } from '../runtime.ts';
import { lazyRepositories } from '../services.ts';
import { snapshotOf, type Snapshot } from './snapshot.ts';

interface CaseOptions {
  defect?: string;
  clean?: true;
  review?: string;
  cases?: string;
}

type AddedCase = { dir: string; file: string } & Pick<Snapshot, 'leftOut' | 'isCut'>;

/** Saves a change that the critic reviewed as a case file, with the right answer as a person gave it. */
export async function addCaseFromRun(
  runtime: CommandRuntime,
  key: string,
  options: CaseOptions,
): Promise<AddedCase> {
  if (!options.clean && !options.defect)
    throw new UsageError('Say what the right answer was: give --defect FILE[:LINE] or --clean.');
  const configured = await configure(runtime);
  return withStore(configured.loaded.config, 'read', (store) => writeCase(configured, store, key, options));
}

async function writeCase(
  configured: Configured,
  store: Store,
  key: string,
  options: CaseOptions,
): Promise<AddedCase> {
  const { loaded, redact, cwd, signal } = configured;
  const dir = resolve(cwd, options.cases ?? join(dirname(loaded.file), 'eval-cases'));
  const defect = options.defect ? defectAt(options.defect) : null;
  const run = await store.runByKey(key.trim().toUpperCase());
  if (!run) throw new UsageError(`No ticket ${key} is known. "lanekeeper status" lists those that are.`);
  const { name, commit } = chooseReview(run, options.review);
  const file = join(dir, name.replace(/[^\w.-]/g, '-').replace(/\.md$/, '.yaml'));
  if (existsSync(file)) throw new UsageError(`${file} exists already. Edit it, or delete it first.`);
  const lane = loaded.config.lanes[run.planning.lane ?? ''];
  if (!lane) throw new UsageError(`${run.key} was built in a lane that ${loaded.file} no longer has.`);

  const repository = await lazyRepositories(loaded, () => null).open(lane.repo, signal);
  const git = createGit(loaded.env, { GIT_DIR: repository.clonePath }, signal);
  const isHeld = await repository.has(commit);
  const diff =
    isHeld && run.build.work && (await diffOfWork({ run }, repository, { ...run.build.work, head: commit }));
  if (!diff) throw new UsageError(`The change that ${name} judged is no longer in ${repository.clonePath}.`);
  const { leftOut, isCut, ...files } = await snapshotOf(git, repository, { commit, changes: diff.changes });

  const stored = await store.artefact(run.id, `${name}.json`);
  const criteria = stored === null ? [] : Review.parse(JSON.parse(stored)).criteria;
  const tracker = await trackerFor(configured);
  const ticket = (await tracker.read(run.id)) ?? { summary: run.summary, description: '' };
  const person = (await git(['config', '--global', 'user.name'], { accept: 'any' })).text.trim();
  const written = redactFields(
    {
      labelled: 'person',
      labelledBy: person || userInfo().username,
      source: `${name}, commit ${commit}`,
      lane: run.planning.lane,
      ...(defect ? { defect } : { clean: true }),
      ticket: ticketText(ticket, criteria),
      ...(!isCut && { commands: lane.commands }),
      ...files,
    },
    redact,
    ['labelled', 'source', 'lane', 'file', 'executable'],
  );

  const [problem] = CaseFile.safeParse(written).error?.issues ?? [];
  if (problem) {
    const changed = Object.keys(files.change).join(', ');
    throw new UsageError(
      `No case was made: ${problem.path.join(' ')} ${problem.message}. Changed: ${changed}.`,
    );
  }
  // A case that is too large to be read again is refused now.
  await writeWhole(file, decodeText(Buffer.from(stringify(written, { lineWidth: 0 })), 'The case'));
  return { dir, file, leftOut, isCut };
}
