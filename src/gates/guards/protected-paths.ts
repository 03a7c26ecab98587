import { posix } from 'node:path';
import { pathsOf } from '../../basics/paths.ts';
import { GIT_DATA, protectedBy, type Protection } from '../../basics/protection.ts';
import type { FileChange } from '../../ports/file-change.ts';
import { blockingFindings, type Finding, type Objection } from '../../run/finding.ts';

export function guardProtected(changes: FileChange[], protection: Protection, unlocked: string[]): Finding[] {
  const isProtected = protectedBy(protection);
  const isLocked = (path: string): boolean =>
    GIT_DATA.test(path) || (isProtected(path) && !unlocked.includes(path));
  return blockingFindings('protected', [
    ...changes.flatMap(pathsOf).filter(isLocked).map(lockedPath),
    ...changes
      .filter((change) => isNewRepository(change) && !unlocked.includes('.gitmodules'))
      .map(nestedRepository),
    ...changes.flatMap((change) => strayLink(change, isLocked)),
  ]);
}

function lockedPath(file: string): Objection {
  if (GIT_DATA.test(file))
    return { file, text: `${file} is git's own data.`, remedy: 'Undo this change. No plan can allow it.' };
  return {
    file,
    text: `${file} is a protected path.`,
    remedy:
      'Undo this change. If the ticket needs it, answer with its exact path in `needsFiles` so that a person can approve it.',
  };
}

function isNewRepository({ kind, status, before }: FileChange): boolean {
  return kind === 'submodule' && (status === 'added' || before !== null);
}

function nestedRepository({ path }: FileChange): Objection {
  return {
    file: path,
    text: `${path} is a new submodule or nested repository, whose content nobody can review here.`,
    remedy: `Delete ${path}/.git so that its files are committed as files, or remove the folder.`,
  };
}

function strayLink({ kind, path, after }: FileChange, isLocked: (path: string) => boolean): Objection[] {
  if (kind !== 'symlink' || after === null) return [];
  const target = posix.join(posix.dirname(path), after).replace(/\/$/, '');
  const remedy = 'Remove the link, or make it an ordinary file.';
  // After a named folder, `..` climbs from wherever that folder really is, and it may be a link itself.
  const climbsBack = /(^|\/)(?!\.\.?\/)[^/]+\/(\.?\/)*\.\.(\/|$)/.test(after);
  if (/^([/~\\]|[a-z]:)/i.test(after) || /^\.\.(\/|$)/.test(target) || climbsBack) {
    return [{ file: path, text: `${path} is a symbolic link that can lead out of the repository.`, remedy }];
  }
  if (!isLocked(target)) return [];
  return [{ file: path, text: `${path} is a symbolic link to the protected path ${target}.`, remedy }];
}
