import { failure, pass, warning, type Diagnosis } from '../../ports/diagnosis.ts';

/** `canWrite` is undefined when the forge does not say. */
export function writeAccess(name: string, canWrite: boolean | undefined): Diagnosis {
  const subject = `${name}: access`;
  const fix = 'Give the token write access to the repository, with the permissions listed in docs/forges.md.';
  if (canWrite === true) return pass(subject, 'The account may write to the repository.');
  if (canWrite === false) return failure(subject, 'The repository is read-only.', fix);
  return warning(subject, 'The repository is readable; write access is not known.', fix);
}

/** `permission` is the vendor's name for what the request needs. */
export function readAccess(name: string, what: string, permission: string, canRead: boolean): Diagnosis {
  const subject = `${name}: ${what}`;
  if (canRead) return pass(subject, 'The token may read them.');
  const fix = `Give the token ${permission}.`;
  return failure(subject, 'The token may not read them.', fix);
}
