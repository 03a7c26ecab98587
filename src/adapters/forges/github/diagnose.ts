import * as z from 'zod';
import { failure, pass, warning, type Diagnosis } from '../../../ports/diagnosis.ts';
import type { Client } from '../../http/client.ts';
import { readAccess, writeAccess } from '../diagnoses.ts';
import { RepositoryFacts } from '../github-style.ts';

/** The permissions of an App's installation. */
export type AppPermissions = () => Promise<Record<string, string>>;

function appAccess(name: string, appPermissions: Record<string, string>): Diagnosis {
  const missing = ['contents', 'pull_requests', 'statuses'].filter(
    (needed) => appPermissions[needed] !== 'write',
  );
  if (missing.length === 0) return writeAccess(name, true);
  const detail = `The App may not write ${missing.join(', ')}.`;
  const fix = "Add that to the App's permissions, then accept the change in its installation.";
  return failure(`${name}: access`, detail, fix);
}

export async function diagnose(
  client: Client,
  name: string,
  appPermissions?: AppPermissions,
): Promise<Diagnosis[]> {
  const mayRead = (path: string): Promise<boolean> => client.mayRead(`/repos/${name}${path}`);
  const { default_branch, archived, permissions } = await client.get(`/repos/${name}`, RepositoryFacts);
  const commit = `/commits/${encodeURIComponent(default_branch)}`;

  async function checkRuns(): Promise<Diagnosis> {
    const subject = `${name}: check runs`;
    const readsChecks = await mayRead(`${commit}/check-runs`);
    const readsActions = await mayRead('/actions/runs');
    if (readsChecks && readsActions) return pass(subject, 'The token may read them.');
    if (readsChecks) {
      const detail =
        'The token may not read workflow runs, so a failed run stands even after a newer one passes.';
      return warning(subject, detail, 'Give the token "Actions: read".');
    }
    if (readsActions) {
      const detail = "The token may read only Actions jobs, so other apps' checks go unseen.";
      return warning(subject, detail, 'To see them, use a classic token or a GitHub App.');
    }
    const detail = 'The token may read neither check runs nor Actions jobs, so checks stay pending.';
    return failure(subject, detail, 'Give the token "Actions: read".');
  }

  return [
    appPermissions && !archived
      ? appAccess(name, await appPermissions())
      : writeAccess(name, !archived && permissions?.push),
    readAccess(name, 'pull requests', '"Pull requests: write"', await mayRead('/pulls')),
    readAccess(name, 'commit statuses', '"Commit statuses: write"', await mayRead(`${commit}/status`)),
    await checkRuns(),
    ...(appPermissions ? [] : await accountAdvice(client, name)),
  ];
}

const Account = z.object({ login: z.string(), type: z.string().default('User') });

/** GitHub lists an account that is made for a program as a user too, so only its name tells. */
async function accountAdvice(client: Client, name: string): Promise<Diagnosis[]> {
  const account = await client.getOrNull('/user', Account);
  if (account?.type !== 'User' || /bot\b|\b(bot|ci|svc)\b|lanekeeper|automation|service/i.test(account.login))
    return [];
  const detail = `The token seems to be a person's, ${account.login}. Nobody can approve their own pull request or request changes on it, so they could review none of these.`;
  return [warning(`${name}: account`, detail, 'Use a GitHub App, or the token of a bot account.')];
}
