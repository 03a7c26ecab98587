import type { FileChange } from '../ports/file-change.ts';
import type { Commit, History } from '../ports/repository.ts';
import { fingerprintOf } from '../run/fingerprint.ts';
import { ownerOf, type Owner, type TicketKeys } from './commit-owner.ts';
import { editsInMerge, isCleanMerge } from './merge-edits.ts';

export interface DiffQuery extends TicketKeys {
  head: string;
  base: string;
  /** The newest commit of the lane branch that `head` contains. */
  lane: string | null;
  /** Untagged commits on the lane branch that count as this ticket's. */
  adopted: string[];
  /** Those that count as this ticket's because it has landed them before. */
  cleared?: string[];
}

/** One ticket's share of a branch. */
export interface TicketDiff {
  /** The ticket's commits and the people's that go with them, oldest first, without merges. */
  commits: Commit[];
  /** Its merges that git would not have made by itself. */
  editedMerges: Commit[];
  /** A file that another ticket also changed appears once for each of this ticket's commits. */
  changes: FileChange[];
  /** Names `commits` and `editedMerges`, so a clean merge leaves it as it is and any other commit changes it. */
  fingerprint: string;
  /** Ids of the commits that a review of `changes` sees whole. */
  covered: string[];
  /** What a landing would add to the lane branch, merges included. */
  unlanded: Commit[];
  /** Unlanded commits that carry another ticket's key, and so are not in `changes`. */
  strays: Commit[];
  /** `head` without the unlanded work. Null when that is no sound tree, because lane and base conflict. */
  foundation: string | null;
}

/** Narrows the range since the base to one ticket's commits, and those to their files. Null when there are none. */
export async function diffOf(history: History, query: DiffQuery): Promise<TicketDiff | null> {
  const { adopted, cleared = [] } = query;
  const range = await history.commits(query.head, [query.base]);
  const landed = reachable(range, query.lane);
  const isOnOurBranch = ({ id }: Commit): boolean =>
    !landed.has(id) || adopted.includes(id) || cleared.includes(id);
  const owners = new Map<Commit, Owner>();
  for (const commit of range) owners.set(commit, await ownerOf(commit, query));

  const plain = range.filter(({ parents }) => parents.length < 2);
  const direct = plain.filter(
    (commit) =>
      owners.get(commit) === 'this ticket' || (owners.get(commit) === 'nobody' && isOnOurBranch(commit)),
  );
  if (direct.length === 0) return null;

  const files = new Set(direct.flatMap((commit) => commit.files));
  const commits = plain.filter(
    (commit) =>
      direct.includes(commit) ||
      (owners.get(commit) === 'nobody' && commit.files.some((file) => files.has(file))),
  );
  const others = plain.filter((commit) => !commits.includes(commit));
  const strays = others.filter(({ id }) => !landed.has(id));
  const editedMerges = await editedAmong(
    history,
    range.filter((commit) => isOnOurBranch(commit) || owners.get(commit) === 'this ticket'),
  );
  // Our own resolutions were reviewed before they landed, and their conflict markers would only mislead.
  const landedMerges = editedMerges.filter(
    ({ id, byWriter }) => landed.has(id) && !(byWriter && cleared.includes(id)),
  );

  const forkPoint = await history.mergeBase(query.head, query.base);
  if (forkPoint === null) return null;
  const foundation = await foundationOf(history, forkPoint, landed.size > 0 ? query.lane : null);
  const unlandedChanges = await history.changes(foundation.commit, query.head);

  const isPlain = strays.length === 0 && [...commits, ...landedMerges].every(({ id }) => !landed.has(id));
  const changes = isPlain
    ? unlandedChanges
    : await untangle(history, {
        commits,
        landedMerges,
        others,
        strays,
        landed,
        files,
        unlandedChanges,
        forkPoint,
        head: query.head,
      });
  const unlanded = range.filter(({ id }) => !landed.has(id));
  const seenWhole = commits.filter((commit) => commit.files.every((file) => files.has(file)));
  return {
    commits,
    editedMerges,
    changes,
    fingerprint: fingerprintOf([...commits, ...editedMerges]),
    covered: [...seenWhole, ...landedMerges, ...unlanded].map(({ id }) => id),
    unlanded,
    strays,
    foundation: foundation.isSound ? foundation.commit : null,
  };
}

async function editedAmong(history: History, commits: Commit[]): Promise<Commit[]> {
  const edited: Commit[] = [];
  for (const commit of commits) {
    if (commit.parents.length > 1 && !(await isCleanMerge(history, commit))) edited.push(commit);
  }
  return edited;
}

/** Everything since the base, whoever wrote it and whatever its subjects say. Null when the two share no history. */
export async function wholeRange(history: History, head: string, base: string): Promise<TicketDiff | null> {
  const foundation = await history.mergeBase(head, base);
  if (foundation === null) return null;
  const unlanded = await history.commits(head, [base]);
  const changes = await history.changes(foundation, head);
  const commits = unlanded.filter(({ parents }) => parents.length < 2);
  const editedMerges = await editedAmong(history, unlanded);
  const fingerprint = fingerprintOf([...commits, ...editedMerges]);
  const covered = unlanded.map(({ id }) => id);
  return { commits, editedMerges, changes, fingerprint, covered, unlanded, strays: [], foundation };
}

function reachable(range: Commit[], tip: string | null): Set<string> {
  const wanted = new Set([tip]);
  const found = new Set<string>();
  for (const { id, parents } of range.toReversed()) {
    if (!wanted.has(id)) continue;
    found.add(id);
    for (const parent of parents) wanted.add(parent);
  }
  return found;
}

/** Where lane and base conflict, the markers stay in, so that the diff shows exactly how they were resolved. */
export async function foundationOf(
  history: History,
  forkPoint: string,
  lane: string | null,
): Promise<{ commit: string; isSound: boolean }> {
  if (lane === null) return { commit: forkPoint, isSound: true };
  if ((await history.mergeBase(lane, forkPoint)) === forkPoint) return { commit: lane, isSound: true };
  const { tree, conflicts } = await history.merge(lane, forkPoint);
  return { commit: await history.scratch(tree, [lane, forkPoint]), isSound: conflicts.length === 0 };
}

interface Tangle {
  commits: Commit[];
  landedMerges: Commit[];
  others: Commit[];
  strays: Commit[];
  landed: Set<string>;
  files: Set<string>;
  unlandedChanges: FileChange[];
  forkPoint: string;
  head: string;
}

/** A file that is this ticket's alone gets one net diff. A shared one is put together from the ticket's own commits. */
async function untangle(history: History, tangle: Tangle): Promise<FileChange[]> {
  const { commits, landed, unlandedChanges } = tangle;
  const touchedBy = (list: Commit[]): ((change: FileChange) => boolean) =>
    among(new Set(list.flatMap(({ files }) => files)));
  const isShared = touchedBy(tangle.others);
  const hasStray = touchedBy(tangle.strays);
  // A merge can change a file that no plain commit names.
  const mergedIn = unlandedChanges.filter((change) => !hasStray(change)).map(({ path }) => path);
  const isOurs = among(new Set([...tangle.files, ...mergedIn]));

  const whole = (await history.changes(tangle.forkPoint, tangle.head)).filter(
    (change) => isOurs(change) && !isShared(change),
  );
  const isDone = among(new Set(whole.flatMap(({ path, oldPath }) => [path, oldPath])));
  const sharedFiles = new Set(tangle.others.flatMap(({ files }) => files));
  const pieces: FileChange[] = [];
  for (const { id, parents, files } of commits) {
    if (parents[0] === undefined || !files.some((file) => sharedFiles.has(file))) continue;
    const changes = await history.changes(parents[0], id);
    pieces.push(
      ...changes.filter(
        (change) => isOurs(change) && isShared(change) && (landed.has(id) || hasStray(change)),
      ),
    );
  }
  for (const merge of tangle.landedMerges)
    pieces.push(...(await editsInMerge(history, merge)).filter((change) => !isDone(change)));
  const rest = unlandedChanges.filter((change) => !hasStray(change) && !isDone(change));
  return [...whole, ...pieces, ...rest].toSorted((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
}

function among(paths: Set<string>): (change: FileChange) => boolean {
  return ({ path, oldPath }) => paths.has(path) || paths.has(oldPath);
}
