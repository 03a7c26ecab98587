import { createHash, generateKeyPairSync } from 'node:crypto';

/** Random-looking text that is the same on every run, so that no credential is committed. */
export function noise(length: number, outside = /[^A-Za-z0-9]/g): string {
  const bytes = createHash('shake256', { outputLength: length * 20 })
    .update(String(length))
    .digest('base64');
  return bytes.replace(outside, '').slice(0, length);
}

const hex = (length: number) => noise(length, /[^a-f0-9]/g);
const encoded = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
const token = (prefix: string, rest: string): [string, string] => [`value = "${prefix}${rest}"`, rest];

export const PRIVATE_KEY = String(
  generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' }),
  // A line that happened to start with a plus would keep it, as a diff's marker.
).replace(/^\+/gm, 'A');

/** For each kind: a line that holds one, and the part that must never be shown. */
export const SECRETS: [kind: string, line: string, secret: string][] = Object.entries({
  'AWS key id': token('AKIA', noise(16, /[^A-Z2-7]/g)),
  'AWS secret': [`aws_secret_access_key = ${noise(40)}`, noise(40)],
  GitHub: token('ghp_', noise(36)),
  'GitHub fine-grained': token('github_pat_', noise(82)),
  GitLab: token('glpat-', noise(20)),
  Atlassian: token('ATATT3', noise(180)),
  Anthropic: token('sk-ant-api03-', `${noise(93)}AA`),
  OpenAI: token('sk-proj-', `${noise(74)}T3BlbkFJ${noise(74)}`),
  Stripe: token('sk_live_', noise(24)),
  Google: token('AIza', noise(35)),
  Slack: token('xoxb-', `2048-4096-${noise(24)}`),
  'Slack webhook': token('https://hooks.slack.com/services/', `T01/B02/${noise(24)}`),
  npm: token('npm_', noise(36)),
  npmrc: [`//registry.example/:_authToken=${noise(30)}`, noise(30)],
  Groq: token('gsk_', noise(52)),
  'Hugging Face': token('hf_', noise(34, /[^A-Za-z]/g)),
  Linear: token('lin_api_', noise(40)),
  Notion: token('ntn_', `${'7'.repeat(11)}${noise(35)}`),
  SendGrid: token('SG.', `${noise(22)}.${noise(43)}`),
  Shopify: token('shpat_', hex(32)),
  'Grafana cloud': token('glc_', noise(60)),
  'Grafana service': token('glsa_', `${noise(32)}_${hex(8)}`),
  '1Password': token('ops_', btoa(JSON.stringify({ key: noise(120) }))),
  Vault: token('hvs.', noise(95)),
  Vercel: token('vcp_', noise(24)),
  Databricks: token('dapi', hex(32)),
  Docker: token('dckr_pat_', noise(27)),
  Figma: token('figd_', noise(40)),
  JWT: token(`${encoded({ alg: 'HS256' })}.${encoded({ sub: 'ada' })}.`, noise(43)),
  'database URL': [`url: postgres://shop:${noise(12)}@db.acme.io/shop`, noise(12)],
  'web URL': [`git clone https://ada:${noise(21)}@git.acme.io/a.git`, noise(21)],
  'named value': [`const clientSecret: string = '${hex(32)}';`, hex(32)],
  'JSON field': [`{"api_key": "${noise(28)}"}`, noise(28)],
  password: [`DB_PASSWORD=${noise(9)}#7`, noise(9)],
  header: [`Authorization: Bearer ${noise(33)}`, noise(33)],
  'private key': [PRIVATE_KEY, PRIVATE_KEY.split('\n')[1]],
  'service account': [JSON.stringify({ private_key: PRIVATE_KEY }), PRIVATE_KEY.split('\n')[2]],
}).map(([kind, [line, secret]]) => [kind, line, secret]);

export const HARMLESS = [
  'const token = await readToken(process.env.GITHUB_TOKEN);',
  'password = hashPasswordWithArgon2(user.password2)',
  'token: ${JIRA_API_TOKEN}',
  'api_key = "your-api-key-goes-here"',
  'secret: "payments/production/stripe-key"',
  'const ACCESS_TOKEN = "shop.auth.accessToken.v2";',
  'url = f"postgres://{user}:{password}@{host}/shop"',
  'DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop',
  `"integrity": "sha512-${noise(86)}=="`,
  `Fixed in ${hex(40)}; the token is refreshed hourly.`,
  `nextPageToken: "${noise(30)}"`,
  'pem.replace("-----BEGIN PRIVATE KEY-----", "").replace("-----END PRIVATE KEY-----", "")',
  'Use Basic authentication, or see https://acme.io:8443/users/@ada.',
];
