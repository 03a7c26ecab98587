import type { Environment } from '../process/host.ts';

/** Each with the hosts at which a login is renewed. */
export const ANTHROPIC = ['api.anthropic.com', 'platform.claude.com', 'console.anthropic.com', 'claude.ai'];
export const OPENAI = ['api.openai.com', 'chatgpt.com', 'auth.openai.com'];
export const GOOGLE = [
  'generativelanguage.googleapis.com',
  'cloudcode-pa.googleapis.com',
  'oauth2.googleapis.com',
];

export function bedrockIn({ AWS_REGION, AWS_DEFAULT_REGION = 'us-east-1' }: Environment): string[] {
  const services = ['bedrock-runtime', 'bedrock', 'sts', 'oidc', 'portal.sso'];
  return [
    'sts.amazonaws.com',
    ...services.map((name) => `${name}.${AWS_REGION ?? AWS_DEFAULT_REGION}.amazonaws.com`),
  ];
}

export function vertexIn(env: Environment): string[] {
  const names = /^(CLOUD_ML_REGION|VERTEX_REGION_.*|(GOOGLE_CLOUD|VERTEX)_LOCATION)$/;
  const regions = Object.entries(env).flatMap(([name, value]) => (names.test(name) ? value : []));
  const services = ['oauth2', 'sts', 'aiplatform', ...regions.map((region) => `${region}-aiplatform`)];
  return services.map((name) => `${name}.googleapis.com`);
}
