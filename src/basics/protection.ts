import { LOCKFILES } from './file-kinds.ts';
import { pathMatcher, tidyPath } from './paths.ts';

export const DEFAULT_PROTECTED: string[] = [
  '.{github,gitea,forgejo}/{workflows,actions}/**',
  '**/*.gitlab-ci.{yml,yaml}',
  '.gitlab/ci/**',
  '.{circleci,buildkite,woodpecker,teamcity,semaphore,azure-pipelines}/**',
  '{.travis,.drone,.woodpecker,.cirrus,appveyor,.appveyor,bitbucket-pipelines,bitrise,codemagic}.{yml,yaml}',
  '**/{azure-pipelines,cloudbuild,buildspec}*.{yml,yaml}',
  '**/Jenkinsfile*',
  '**/{.env,.env.*,*.env,.envrc}',
  ...LOCKFILES.map((name) => `**/${name}`),
  // These choose the shell that runs the test script, and where packages come from.
  '**/{.npmrc,.yarnrc,.yarnrc.yml,.pnpmfile.cjs}',
  '.gitmodules',
  '.lfsconfig',
  '**/lanes.config.yaml',
  '**/.lanekeeper/**',
];

export type Protection = { globs: string[]; except: string[] };

const ENV_TEMPLATE =
  /(^|\/)(\.env(\.[\w-]+)*\.(example|sample|template|dist|tpl)|(.*[._-])?(example|sample|template)\.env)$/i;
// Windows drops trailing dots and spaces and knows `.git` by its short name too.
export const GIT_DATA = /(^|[/\\])(\.git[. ]*|git~1)([/\\]|$)/i;

export function protectedBy({ globs, except }: Protection): (path: string) => boolean {
  const listed = pathMatcher(globs, { nocase: true });
  const excepted = pathMatcher(except);
  const isTemplate = (path: string): boolean => ENV_TEMPLATE.test(path) && !globs.includes(path);
  return (path) => listed(path) && !excepted(path) && !isTemplate(path);
}

/** The protected paths that a plan's `files` name exactly. */
export function unlockedBy(files: string[], protection: Protection): string[] {
  const exact = files.filter((entry) => !/[*?{]|^\s*!|\/\s*$/.test(entry)).map(tidyPath);
  return [...new Set(exact)].filter(protectedBy(protection)).filter((path) => !GIT_DATA.test(path));
}
