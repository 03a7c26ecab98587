import { getCurrentUser, getFields, getIssue, getServerInfo, getStatuses } from 'jira.js/cloud';
import * as z from 'zod';
import { ServiceError } from '../../../../basics/errors.ts';
import type { JiraConfig } from '../../../../config/tracker.ts';
import { expecting, JiraClient } from './client.ts';
import { cloudDialect } from './cloud.ts';
import { dataCenterDialect } from './data-center.ts';
import type { Dialect, Found, Query } from './dialect.ts';
import { CREDENTIALS_FIX, isRefusal, optional, orNull } from './faults.ts';
import { Field, Issue, JiraStatus, Priority, User } from './wire.ts';

export type Credentials = Pick<JiraConfig, 'url' | 'email' | 'token' | 'deployment'>;

/** What we know of a site, and ask only once. */
export interface Catalogue {
  /** By id. */
  statuses: ReadonlyMap<string, JiraStatus>;
  /** Most urgent first. */
  priorities: Priority[];
  epicField: string | null;

  /** Where people open tickets. */
  browseUrl: string | null;
}

/** One Jira site, as one account sees it. */
export interface Site {
  deployment: 'cloud' | 'datacenter';
  http: JiraClient;
  dialect: Dialect;
  /** `fields` is null when the site does not list them. */
  catalogue(): Promise<Catalogue & { fields: Field[] | null }>;
  /** Unlike the others, it retries. */
  searchPage(query: Query, cursor: string | null): Promise<Found>;
  /** Throws unless we are signed in. Null on a server that does not say. */
  whoAmI(): Promise<User | null>;
  /** Always with its status. */
  issue(
    idOrKey: string,
    fields: string[],
    extra?: { expand?: 'changelog'; properties?: string[] },
  ): Promise<Issue>;
}

export function connect(
  { url, email, token, ...chosen }: Credentials,
  signal: AbortSignal,
  env: Record<string, string>,
): Site {
  const viaGateway = /\/ex\/jira\/[^/]+$/.test(url);
  const deployment = chosen.deployment ?? (email !== undefined || viaGateway ? 'cloud' : 'datacenter');
  const cloud = deployment === 'cloud';
  const authorization =
    cloud && email !== undefined
      ? `Basic ${Buffer.from(`${email}:${token}`).toString('base64')}`
      : `Bearer ${token}`;
  const http = new JiraClient({ url, env, authorization, apiVersion: cloud ? 3 : 2 }, signal);
  const dialect = cloud ? cloudDialect(http) : dataCenterDialect(http);

  async function whoAmI(): Promise<User | null> {
    try {
      return await orNull(expecting(User, getCurrentUser(http)), 404);
    } catch (cause) {
      if (!isRefusal(cause, 403)) throw cause;
      throw new ServiceError('tracker', 'auth', `${cause.message} ${CREDENTIALS_FIX}`, { cause });
    }
  }

  async function priorities(): Promise<Priority[]> {
    const plainList = (): Promise<Priority[]> =>
      expecting(z.array(Priority), http.sendRequest({ url: '/rest/api/3/priority' }));
    // For a scoped token, the search needs an administrator's scope.
    return (viaGateway ? null : await dialect.priorities()) ?? (await optional(plainList())) ?? [];
  }

  async function browseUrl(): Promise<string | null> {
    if (!viaGateway) return url;
    return (
      (await optional(expecting(z.object({ baseUrl: z.string() }), getServerInfo(http))))?.baseUrl ?? null
    );
  }

  async function catalogue(): ReturnType<Site['catalogue']> {
    // First and alone: Data Center locks an account after a few failed sign-ins.
    await whoAmI();
    const [statuses, fields, ...rest] = await Promise.all([
      optional(expecting(z.array(JiraStatus), getStatuses(http))),
      optional(expecting(z.array(Field), getFields(http))),
      priorities(),
      browseUrl(),
    ]);
    const byId = new Map(statuses?.map((status) => [status.id ?? status.name, status]));
    const epicField = dialect.epicField(fields ?? []);
    return { statuses: byId, fields, epicField, priorities: rest[0], browseUrl: rest[1] };
  }

  return {
    deployment,
    http,
    dialect,
    catalogue,
    whoAmI,
    searchPage: (query, cursor) => http.retrying(() => dialect.searchPage(query, cursor)),
    issue: (issueIdOrKey, fields, extra) =>
      expecting(Issue, getIssue(http, { issueIdOrKey, fields: ['status', ...fields], ...extra })),
  };
}
