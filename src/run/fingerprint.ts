import { digest } from '../basics/digest.ts';

const PREFIX = 'commits-';

/** What passes, overrides and the factory's approval are stored against. A commit's id names all of its content. */
export function fingerprintOf(edits: { id: string }[]): string {
  return PREFIX + digest(edits.map(({ id }) => id).toSorted());
}

/** Release 0.1.0 stored a digest of the changed lines, which says nothing of where they are. */
export function isOldFingerprint(fingerprint: string): boolean {
  return !fingerprint.startsWith(PREFIX);
}
