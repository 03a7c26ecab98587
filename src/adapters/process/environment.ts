import type { AgentSpec } from '../../config/agent.ts';
import type { Environment } from './host.ts';

export const words = (list: string): string[] => list.trim().split(/\s+/);

/** Variables that name a folder of tools or a file of certificates, which a sandbox must leave readable. */
export const LOCATION_VARIABLES = words(`
  SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO PIP_CERT
  NODE_PATH NVM_DIR VOLTA_HOME FNM_DIR PNPM_HOME BUN_INSTALL PLAYWRIGHT_BROWSERS_PATH
  PYTHONPATH PYTHONHOME PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX
  RUSTUP_HOME GOROOT JAVA_HOME MAVEN_HOME ANDROID_HOME ANDROID_SDK_ROOT DOTNET_ROOT
  RBENV_ROOT GEM_HOME GEM_PATH ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR SDKMAN_DIR LD_LIBRARY_PATH PKG_CONFIG_PATH
`);

/** Places that tools write to. A sandbox drops them, so that the tools fall back to its private home. */
export const CACHE_VARIABLES = words(`
  XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME
  COREPACK_HOME CARGO_HOME GOPATH GOCACHE GOMODCACHE GRADLE_USER_HOME
`);

const ALLOWED_VARIABLES = [
  ...words(`
    PATH HOME USER LOGNAME SHELL TMPDIR TZ LANG LANGUAGE LC_* TERM NO_COLOR
    HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
    NPM_CONFIG_REGISTRY YARN_REGISTRY YARN_NPM_REGISTRY_SERVER COREPACK_NPM_REGISTRY
    PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_TRUSTED_HOST UV_INDEX_URL UV_DEFAULT_INDEX GOPROXY GOPRIVATE GOFLAGS
    PYENV_VERSION PYTHONUSERBASE PYTHONDONTWRITEBYTECODE RBENV_VERSION RUSTUP_TOOLCHAIN DEVELOPER_DIR SDKROOT CC CXX
  `),
  ...LOCATION_VARIABLES,
  ...CACHE_VARIABLES,
];

const GOOGLE_CLOUD = 'GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_LOCATION';

const PROVIDER_VARIABLES: Readonly<Record<AgentSpec['kind'], string[]>> = {
  command: [],
  claude: words(`
    ANTHROPIC_* CLAUDE_CONFIG_DIR CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_USE_* CLAUDE_CODE_SKIP_*_AUTH
    CLAUDE_CODE_CLIENT_* CLAUDE_CODE_MAX_RETRIES CLAUDE_CODE_MAX_OUTPUT_TOKENS API_TIMEOUT_MS
    CLAUDE_CODE_API_KEY_HELPER_TTL_MS CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS DISABLE_PROMPT_CACHING*
  `),
  codex: words('OPENAI_* AZURE_OPENAI_* CODEX_HOME CODEX_API_KEY CODEX_CA_CERTIFICATE'),
  gemini: words(`
    GEMINI_API_KEY GEMINI_MODEL GEMINI_CLI_HOME GOOGLE_API_KEY GOOGLE_GEMINI_BASE_URL GOOGLE_VERTEX_BASE_URL
    GOOGLE_GENAI_* ${GOOGLE_CLOUD}
  `),
  opencode: words(`
    OPENCODE_API_KEY OPENCODE_CONFIG OPENCODE_CONFIG_CONTENT OPENCODE_DISABLE_* ANTHROPIC_* OPENAI_*
    OPENROUTER_API_KEY GEMINI_API_KEY GOOGLE_GENERATIVE_AI_API_KEY
  `),
};

/** Cloud credentials open far more than a model, so Claude Code gets them only when it is set to use that cloud. */
const CLAUDE_CLOUDS = {
  CLAUDE_CODE_USE_BEDROCK: ['AWS_*'],
  CLAUDE_CODE_USE_VERTEX: words(`CLOUD_ML_REGION VERTEX_REGION_* ${GOOGLE_CLOUD}`),
};

/** What any child may see of the daemon's environment. */
export function allowedEnvironment(env: Environment): Environment {
  return pick(env, ALLOWED_VARIABLES);
}

/** The allow-list, and the login and provider variables of this agent's own CLI. */
export function agentEnvironment(env: Environment, spec: AgentSpec): Environment {
  const clouds = Object.entries(CLAUDE_CLOUDS)
    .filter(([flag]) => spec.kind === 'claude' && /^(1|true)$/i.test(spec.env[flag] ?? env[flag] ?? ''))
    .flatMap(([, patterns]) => patterns);
  return pick(env, [...ALLOWED_VARIABLES, ...PROVIDER_VARIABLES[spec.kind], ...clouds]);
}

function pick(env: Environment, patterns: string[]): Environment {
  const glob = new RegExp(`^(${patterns.join('|').replaceAll('*', '.*')})$`, 'i');
  return Object.fromEntries(Object.entries(env).filter(([name]) => glob.test(name)));
}
