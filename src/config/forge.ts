import * as z from 'zod';
import { HttpUrl, Text, TextList } from './values.ts';

export const ForgeUrl = HttpUrl.refine(
  (url) => /^https?:\/\/[^/@?#]+(?:\/[^?#]*)?$/i.test(url),
  'must be a plain address, with no user name, password, query or fragment',
);

export const Token = Text.refine(
  (token) => /^[!-~]+$/.test(token),
  'must be the token alone, with no spaces, line breaks or other characters around it',
);

const Bots = TextList.default([]).describe("Bot accounts whose reviews count like a person's");

const LocalForge = z.strictObject({
  kind: z.literal('local').default('local').describe('Pull requests are Markdown files in the state folder'),
});

const GitHubForge = z
  .strictObject({
    kind: z.literal('github').describe('GitHub or GitHub Enterprise Server'),
    url: ForgeUrl.default('https://api.github.com').describe('The address of the API or of the server'),
    token: Token.optional().describe('An access token; leave it out to sign in as a GitHub App'),
    appId: Text.optional().describe("The GitHub App's id or client id"),
    privateKey: Text.optional().describe("The App's private key, in PEM form"),
    privateKeyFile: Text.optional().describe("A file that holds the App's private key"),
    installationId: Text.refine((id) => /^\d+$/.test(id), 'must be a number')
      .optional()
      .describe("The App's installation id. Default: looked up for each repository"),
    bots: Bots,
  })
  .superRefine((forge, context) => {
    const refuse = (key: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [key], message });
    const appKey = (['appId', 'privateKey', 'privateKeyFile', 'installationId'] as const).find(
      (key) => forge[key],
    );
    if (appKey === undefined) {
      if (!forge.token) refuse('token', 'is required, unless appId and a private key are set');
    } else if (forge.token) refuse(appKey, 'cannot be used together with token: remove one of them');
    else if (!forge.appId) refuse('appId', `is required with ${appKey}`);
    else if (!forge.privateKey === !forge.privateKeyFile) {
      refuse('appId', 'needs exactly one of privateKey and privateKeyFile');
    }
  });
export type GitHubConfig = z.infer<typeof GitHubForge>;

const GitLabForge = z.strictObject({
  kind: z.literal('gitlab').describe('GitLab.com or a self-managed GitLab'),
  url: ForgeUrl.default('https://gitlab.com').describe('The address of the server, with or without /api/v4'),
  token: Token.describe('A personal, group or project access token with the api scope'),
  bots: Bots,
});
export type GitLabConfig = z.infer<typeof GitLabForge>;

const GiteaForge = z.strictObject({
  kind: z.literal('gitea').describe('A Gitea server'),
  url: ForgeUrl.describe('The address of the server, with or without /api/v1'),
  token: Token.describe('An access token with the write:repository and write:issue scopes'),
  bots: Bots,
});
export type GiteaConfig = z.infer<typeof GiteaForge>;

const BitbucketForge = z.strictObject({
  kind: z.literal('bitbucket').describe('Bitbucket Cloud'),
  url: ForgeUrl.default('https://api.bitbucket.org').describe('The address of the API, with or without /2.0'),
  token: Token.describe("A repository, project or workspace access token, or a person's API token"),
  email: Text.optional().describe("The email of an API token's account. Omit it for an access token"),
  bots: Bots,
});
export type BitbucketConfig = z.infer<typeof BitbucketForge>;

export const ForgeConfig = z.discriminatedUnion('kind', [
  LocalForge,
  GitHubForge,
  GitLabForge,
  GiteaForge,
  BitbucketForge,
]);
export type ForgeConfig = z.infer<typeof ForgeConfig>;
