// A token may follow an escape in serialised JSON, a terminal colour or a percent-encoded character.
const START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrtbf]|\\u[0-9a-f]{4}|\[[\d;]{0,12}m|%[0-9A-F]{2})`;

/** Each kind's prefix, then the rest of it. No rest can fail after a long scan, which keeps the search linear. */
const SHAPES: [kind: string, prefix: RegExp, rest: RegExp][] = [
  ['an AWS key id', /A3T[A-Z0-9]|AKIA|ASIA|ABIA|ACCA/, /[A-Z0-9]{16}(?![A-Za-z0-9])/],
  ['a GitHub token', /gh[pousr]_/, /\w{30,}/],
  ['a GitHub token', /github_pat_/, /\w{40,}/],
  ['a GitLab token', /gl(?:pat|dt|rt|ptt|cbt)-/, /[\w-]{20,}(?:\.\w{2}\.\w{9})?/],
  ['an Atlassian token', /AT[AC]TT3/, /[\w=-]{20,}/],
  ['a Bitbucket token', /ATBB|BBDC-/, /[A-Za-z0-9+/]{28,}/],
  ['an Anthropic key', /sk-ant-/, /[\w-]{20,}/],
  ['an OpenAI key', /sk-(?:proj|svcacct|admin|or-v1)-/, /[\w-]{32,}/],
  ['an OpenAI key', /sk-/, /[A-Za-z0-9]{32,}/],
  ['a Stripe key', /[sr]k_(?:live|test)_|whsec_/, /[A-Za-z0-9]{20,}/],
  ['a Google key', /AIza/, /[\w-]{35,}/],
  ['a Google key', /GOCSPX-|ya29\./, /[\w-]{28,}/],
  ['a Slack token', /(?:xox[abeoprs]|xapp)-/, /[A-Za-z0-9]{1,40}-[A-Za-z0-9][A-Za-z0-9-]*/],
  ['a Slack webhook', /hooks\.slack\.com\/services\//, /T\w{1,40}\/B\w{1,40}\/\w+/],
  ['an npm token', /npm_/, /[A-Za-z0-9]{36,}/],
  ['a PyPI token', /pypi-AgE/, /[\w-]{50,}/],
  ['a Groq key', /gsk_/, /[A-Za-z0-9]{52,}/],
  ['a Hugging Face token', /hf_/, /[A-Za-z0-9]{34,}/],
  ['a Linear key', /lin_api_/, /\w{32,}/],
  ['a Notion token', /ntn_/, /[A-Za-z0-9]{46,}/],
  ['a SendGrid key', /SG\./, /[\w-]{16,128}\.[\w-]{16,}/],
  ['a Shopify token', /shp(?:pa|ca|at|ss)_/, /[A-Za-z0-9]{32,}/],
  ['a Grafana token', /glc_/, /[A-Za-z0-9+/]{32,}={0,2}/],
  ['a Grafana token', /glsa_/, /\w{41,}/],
  ['a 1Password token', /ops_ey/, /[A-Za-z0-9+/=]{100,}/],
  ['a Vault token', /hv[sbr]\./, /[\w-]{90,}/],
  ['a Vercel token', /vc[piark]_/, /[A-Za-z0-9]{20,}/],
  ['a Databricks token', /dapi/, /[A-Fa-f0-9]{32,}(?:-\d)?/],
  ['a Docker token', /dckr_pat_/, /[\w-]{27,}/],
  ['a Figma token', /figd_/, /[\w-]{40,}/],
  ['a DigitalOcean token', /do[opr]_v1_/, /[a-f0-9]{64,}/],
  ['a JSON web token', /(?<![_-])eyJ/, /[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{16,}/],
];

/** Most text has none, and one search for that is far cheaper than one for each shape. */
export const ANY_PREFIX = new RegExp(SHAPES.map(([, prefix]) => prefix.source).join('|'));

export const TOKEN_SHAPES = SHAPES.map(([kind, prefix, rest]) => ({
  kind,
  // The prefix comes first because the engine can search for it quickly.
  pattern: new RegExp(`(?:${prefix.source})(?<=${START}(?:${prefix.source}))${rest.source}`, 'g'),
}));
