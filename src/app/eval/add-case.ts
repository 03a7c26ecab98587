import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { createGit } from '../../adapters/git/git-cli.ts';
import { UsageError } from '../../basics/errors.ts';
import { writeWhole } from '../../basics/write-whole.ts';
import type { LoadedConfig } from '../../config/load.ts';
import { decodeText } from '../../config/read-text.ts';
import { CaseFile, type Defect } from '../../evaluation/case.ts';
import { chooseReview, ticketText } from '../../evaluation/past-review.ts';
import { Review } from '../../gates/critic/review-score.ts';
import type { Repositories } from '../../ports/repository.ts';
import type { Store } from '../../ports/store.ts';
import { redactFields } from '../../redaction/redact-outside.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import type { Ticket } from '../../run/ticket.ts';
import { diffOfWork } from '../../steps/support/subject.ts';
import { snapshotOf, type Snapshot } from './snapshot.ts';

export interface Archive {
  loaded: LoadedConfig;
  store: Pick<Store, 'runByKey' | 'artefact'>;
  repositories: Repositories;
  readTicket: (id: string) => Promise<Pick<Ticket, 'summary' | 'description'> | null>;
  signal: AbortSignal;
}

export interface CaseRequest {
  key: string;
  review: string | undefined;
  /** Null for a clean change. */
  defect: Defect | null;
  dir: string;
}

/** Writes what the critic once judged as a case file, with a person's word on the right answer. */
export async function writeCaseFromRun(
  { loaded, store, repositories, readTicket, signal }: Archive,
  { key, review, defect, dir }: CaseRequest,
): Promise<{ file: string } & Pick<Snapshot, 'leftOut' | 'isCut'>> {
  const run = await store.runByKey(key.trim().toUpperCase());
  if (!run) throw new UsageError(`No ticket ${key} is known. "lanekeeper status" lists those that are.`);
  const { name, commit } = chooseReview(run, review);
  const file = join(dir, name.replace(/[^\w.-]/g, '-').replace(/\.md$/, '.yaml'));
  if (existsSync(file)) throw new UsageError(`${file} exists already. Edit it, or delete it first.`);
  const lane = loaded.config.lanes[run.lane ?? ''];
  if (!lane) throw new UsageError(`${run.key} was built in a lane that ${loaded.file} no longer has.`);

  const repository = await repositories.open(lane.repo, signal);
  const git = createGit(loaded.env, { GIT_DIR: repository.clonePath }, signal);
  const isHeld =
    (await git(['cat-file', '-e', '--end-of-options', commit], { accept: 'any' })).exitCode === 0;
  const scope = isHeld && run.work && (await diffOfWork({ run }, repository, { ...run.work, head: commit }));
  if (!scope) throw new UsageError(`The change that ${name} judged is no longer in ${repository.clonePath}.`);
  const { leftOut, isCut, ...files } = await snapshotOf(git, repository, { commit, changes: scope.changes });

  const stored = await store.artefact(run.id, `${name}.json`);
  const criteria = stored === null ? [] : Review.parse(JSON.parse(stored)).criteria;
  const ticket = (await readTicket(run.id)) ?? { summary: run.summary, description: '' };
  const person = (await git(['config', '--global', 'user.name'], { accept: 'any' })).text.trim();
  const written = redactFields(
    {
      labelled: 'person',
      labelledBy: person || userInfo().username,
      source: `${name}, commit ${commit}`,
      lane: run.lane,
      ...(defect ? { defect } : { clean: true }),
      ticket: ticketText(ticket, criteria),
      ...(!isCut && { commands: lane.commands }),
      ...files,
    },
    createRedactor(loaded.secrets),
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
  return { file, leftOut, isCut };
}
