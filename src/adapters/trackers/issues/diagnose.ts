import { ServiceError } from '../../../basics/errors.ts';
import type { IssuesConfig } from '../../../config/tracker.ts';
import { checking, failure, pass, warning, type Diagnosis } from '../../../ports/diagnosis.ts';
import type { TrackerDeps } from '../deps.ts';
import { openBoard, type Board } from './board.ts';
import { keyOf } from './keys.ts';
import { ownLane } from './reading/lane-labels.ts';
import { Repository } from './wire.ts';
import { findLabels } from './writing/labels.ts';

const PROBE_TIMEOUT_MS = 10_000;
const FIX = 'Check tracker.url, tracker.repo and the token. docs/issues.md lists its permissions.';

/** Throws unless the repository's issues can serve as the tracker. */
export async function probeIssues(config: IssuesConfig, deps: TrackerDeps): Promise<void> {
  const line = await access(await openBoard(config, deps, PROBE_TIMEOUT_MS), '');
  if (line.level === 'failure') throw new ServiceError('tracker', 'permanent', `${line.detail} ${line.fix}`);
}

export async function diagnose(board: Board): Promise<Diagnosis[]> {
  const first = await checking('Issues', FIX, (subject) => access(board, subject));
  if (first.some(({ level }) => level === 'failure')) return first;
  return [
    ...first,
    ...(await checking('Issues: account', FIX, (subject) => account(board, subject))),
    ...(await checking('Issues: people', FIX, (subject) => approvers(board, subject))),
    ...(await checking('Issues: labels', FIX, (subject) => labels(board, subject))),
    ...(await checking('Issues: lane', "Check the lanes' repositories.", (subject) => lane(board, subject))),
  ];
}

async function access({ client, root, config }: Board, subject: string): Promise<Diagnosis> {
  const { repo } = config;
  const { archived, has_issues, external_tracker, permissions } = await client.get(root, Repository);
  if (!has_issues || external_tracker)
    return failure(
      subject,
      `The issues of ${repo} are turned off.`,
      "Turn them on in the repository's settings.",
    );
  if (archived) return failure(subject, `${repo} is archived.`, 'Unarchive it, or name another repository.');
  // GitHub tells an App that it may not push, whatever it may do.
  if (config.token !== undefined && permissions?.push === false)
    return failure(subject, `The token's account may not write to ${repo}.`, 'Give it write access.');
  if (!(await client.mayRead(`${root}/issues`))) {
    const needed = config.kind === 'github' ? '"Issues: write"' : 'the write:issue scope';
    return failure(subject, `The token may not read the issues of ${repo}.`, `Give it ${needed}.`);
  }
  return pass(subject, `The issues of ${repo} are the tickets, with keys such as ${keyOf(config, 7)}.`);
}

async function account({ people, vendor, config, client, root }: Board, subject: string): Promise<Diagnosis> {
  const own = await people.ownLogin();
  // On GitHub this throws if the token cannot look up permissions, and so cannot tell who has write access.
  await vendor.mayWrite(config.repo.replace(/\/.*/, ''));
  if (own !== null) return pass(subject, `Lanekeeper writes as ${own}.`);
  if (config.kind === 'gitea' && !(await client.get(root, Repository)).permissions?.admin)
    return pass(subject, 'Lanekeeper knows its own comments by asking Gitea about their author.');
  const detail =
    'The token cannot look up its own account, so anyone with write access could post a comment with a marker that Lanekeeper mistakes for its own.';
  return warning(subject, detail, "Set tracker.account to the token's login.");
}

async function approvers({ config, vendor }: Board, subject: string): Promise<Diagnosis[]> {
  const lines: Diagnosis[] = [];
  for (const login of config.approvers ?? []) {
    if ((await vendor.mayWrite(login.replace(/^@/, ''))) === false)
      lines.push(
        warning(
          subject,
          `${login} has no write access, and so cannot approve.`,
          'Check the login, or give it write access.',
        ),
      );
  }
  if (await vendor.hasHiddenReaders()) {
    const detail =
      'A team has read-only access to this repository, and the token cannot list its members. So comments from anyone but approvers are ignored, except on issues where that person has changed a label.';
    lines.push(warning(subject, detail, "Make the token's account an administrator of the repository."));
  }
  return lines;
}

async function labels(board: Board, subject: string): Promise<Diagnosis> {
  const names = Object.values(board.config.stageLabels);
  const missing = names.length - (await findLabels(board, names)).size;
  return pass(
    subject,
    missing === 0
      ? 'Every stage has its label.'
      : `"lanekeeper run" creates the stage labels that are missing: ${missing} of ${names.length}.`,
  );
}

async function lane(board: Board, subject: string): Promise<Diagnosis> {
  const name = await ownLane(board);
  return pass(
    subject,
    name === null
      ? `Each issue needs a lane's label, since no single lane has ${board.config.repo} as its repository.`
      : `An issue with no lane's label goes to the ${name} lane.`,
  );
}
