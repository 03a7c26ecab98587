import * as z from 'zod';
import { DEFAULT_STATUS_NAMES, Status } from '../run/status.ts';
import { ForgeUrl, Token } from './forge.ts';
import { HttpUrl, Text, TextList } from './values.ts';

function perStatus(
  fallback: (status: Status) => string,
  value = Text,
): z.ZodObject<Record<Status, z.ZodDefault<typeof Text>>, z.core.$strict> {
  const key = (status: Status, meaning: string): z.ZodDefault<typeof Text> =>
    value.default(fallback(status)).describe(meaning);
  return z.strictObject({
    readyForPlanning: key('readyForPlanning', 'You set this to request a plan'),
    inPlanning: key('inPlanning', 'The plan is being written, or waits for approval'),
    planApproved: key('planApproved', 'You set this to approve the plan'),
    inDevelopment: key('inDevelopment', 'The code is being written and reviewed'),
    inTesting: key('inTesting', "The lane's commands are running"),
    codeReview: key('codeReview', 'The pull request waits for a person'),
    escalated: key('escalated', 'Work has stopped and needs a person'),
    done: key('done', 'The pull request is merged'),
  });
}

const Statuses = perStatus((status) => DEFAULT_STATUS_NAMES[status]);

function defaultLabel(status: Status): string {
  return `lk-${DEFAULT_STATUS_NAMES[status].toLowerCase().replaceAll(' ', '-')}`;
}

const StageLabels = perStatus(
  defaultLabel,
  Text.refine((label) => !/\s/.test(label), 'must have no spaces, as Jira allows none in a label'),
);

function allDiffer(names: Record<Status, string>): boolean {
  return new Set(Object.values(names).map((name) => name.toLowerCase())).size === Status.options.length;
}

const ALL_DIFFER = 'must all be different, or a ticket would be in two stages at once';

const common = {
  approvers: TextList.optional().describe('Account ids that may approve, override and grant retries'),
  statuses: Statuses.refine(allDiffer, ALL_DIFFER)
    .prefault({})
    .describe('The name (in any letter case) or id of each status'),
};

const LocalTracker = z.strictObject({
  kind: z.literal('local').default('local').describe('Tickets kept in the state folder'),
  ...common,
});
export type LocalTrackerConfig = z.infer<typeof LocalTracker>;

const Mentions = z.strictObject({
  critic: Text.optional().describe('Mentioning this account counts as `@critic`'),
  agent: Text.optional().describe('Mentioning this account counts as `@agent`'),
});

export const JiraTracker = z
  .strictObject({
    kind: z.literal('jira').describe('Tickets kept in Jira Cloud or Data Center'),
    url: HttpUrl.refine((url) => !/^\w+:\/\/[^/]*@/.test(url), 'must hold no user name or password').describe(
      'The address of the Jira site; for a scoped token, https://api.atlassian.com/ex/jira/CLOUD_ID',
    ),
    deployment: z
      .enum(['cloud', 'datacenter'])
      .optional()
      .describe('Default: `cloud` if `email` is set or `url` is for a scoped token, otherwise `datacenter`'),
    email: Text.optional().describe('On Cloud, the account that the token belongs to'),
    token: Text.refine((token) => /^[ -~]*$/.test(token), 'must be one line of plain characters').describe(
      'An API token on Cloud, a personal access token on Data Center',
    ),
    jql: Text.describe('The JQL query for the tickets that Lanekeeper may work on'),
    mode: z
      .enum(['statuses', 'labels'])
      .default('statuses')
      .describe("How Jira shows a ticket's stage. Labels need no workflow change"),
    stageLabels: StageLabels.refine(allDiffer, ALL_DIFFER)
      .prefault({})
      .describe('The label of each stage in label mode'),
    transitionFields: z
      .record(z.string(), z.unknown())
      .default({})
      .describe('Values for fields that a transition requires, by field id or name'),
    createFields: z
      .record(z.string(), z.unknown())
      .default({})
      .describe('Values for fields that a new ticket requires, by field id or name'),
    mentions: Mentions.prefault({}).describe(
      'Account ids (user names on Data Center) whose mention counts as a command',
    ),
    criteriaField: Text.optional().describe(
      'The id or name of the field that holds acceptance criteria. Default: the one named "Acceptance Criteria"',
    ),
    project: Text.optional().describe(
      'The project for tickets created by `submit`. Default: the one in `jql`',
    ),
    issueType: Text.default('Task').describe('The issue type of tickets created by `submit`'),
    ...common,
  })
  .refine(({ url, email }) => email !== undefined || !/^https:\/\/[^/]+\.atlassian\.net(\/|$)/i.test(url), {
    path: ['email'],
    error: 'is required for Jira Cloud: give the address of the account that the token belongs to',
  });
export type JiraConfig = z.infer<typeof JiraTracker>;

const issues = {
  repo: Text.refine(
    (name) => /^(?!\.+\/)[\w.-]+\/[\w.-]*[A-Za-z0-9][\w.-]*$/.test(name),
    'must be owner/name, such as acme/api',
  ).describe('The repository whose issues are the tickets, such as acme/api'),
  prefix: Text.transform((prefix) => prefix.toUpperCase())
    .refine(
      (prefix) => /^[A-Z0-9]\w*(?:[.-]\w+)*$/.test(prefix),
      'must be letters and digits, such as the API of API-7',
    )
    .optional()
    .describe("The prefix of ticket keys, such as API in API-7. Default: the repository's name in capitals"),
  account: Text.optional().describe("The login of the token's account, if the token cannot look it up"),
  stageLabels: perStatus(defaultLabel)
    .refine(allDiffer, ALL_DIFFER)
    .prefault({})
    .describe('The label of each stage'),
  approvers: TextList.optional().describe(
    'Logins that may approve, override and grant retries. Default: everyone with write access',
  ),
};

const GitHubTracker = z.strictObject({
  kind: z.literal('github').describe("A repository's issues on GitHub or GitHub Enterprise Server"),
  url: ForgeUrl.default('https://api.github.com').describe('The address of the API or of the server'),
  token: Token.optional().describe("An access token; leave it out to sign in as the forge's GitHub App"),
  ...issues,
});
export type GitHubTrackerConfig = z.infer<typeof GitHubTracker>;

const GiteaTracker = z.strictObject({
  kind: z.literal('gitea').describe("A repository's issues on a Gitea server"),
  url: ForgeUrl.describe('The address of the server, with or without /api/v1'),
  token: Token.describe('An access token with the write:repository and write:issue scopes'),
  ...issues,
});
export type GiteaTrackerConfig = z.infer<typeof GiteaTracker>;

export type IssuesConfig = GitHubTrackerConfig | GiteaTrackerConfig;

export const TrackerConfig = z.discriminatedUnion('kind', [
  LocalTracker,
  JiraTracker,
  GitHubTracker,
  GiteaTracker,
]);
export type TrackerConfig = z.infer<typeof TrackerConfig>;
