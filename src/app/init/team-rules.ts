import { nulSeparated, type Git } from '../../adapters/git/git-cli.ts';

export const COMMITS_READ = 50;
const FEWEST_COMMITS = 3;
const USUAL_SHARE = 0.6;

const KEY = String.raw`[A-Z][A-Z0-9_]+-\d+`;
const TYPE = '(?:feat|fix|chore|docs|refactor|test|ci|build|perf|style|revert)';

/** How subjects begin, and the template that begins so. The first that most subjects match is proposed. */
const OPENINGS: [pattern: string, opening: string][] = [
  [String.raw`${TYPE}\(${KEY}\)!?: `, '{type}({key}): '],
  [String.raw`${TYPE}(?:\([^)]*\))?!?: `, '{type}: '],
  [String.raw`\[${KEY}\] `, '[{key}] '],
  [`${KEY}: `, '{key}: '],
  [`${KEY} - `, '{key} - '],
  [`${KEY} `, '{key} '],
];

export interface TeamRules {
  commit?: { subject?: string; signOff?: true };
  pullRequest?: { title: string };
}

/** What most of people's recent commits on that branch have in common. */
export async function teamRulesIn(git: Git, cwd: string, base: string): Promise<TeamRules> {
  const log = (ref: string): ReturnType<Git> =>
    git(
      [
        'log',
        '-z',
        '--no-merges',
        '--no-show-signature',
        `--max-count=${COMMITS_READ}`,
        '--format=%an%n%B',
        ref,
        '--',
      ],
      { cwd, accept: 'any' },
    );
  const history = (await log(`refs/remotes/origin/${base}`)).text || (await log(`refs/heads/${base}`)).text;
  const messages = nulSeparated(history).flatMap((entry) => {
    const [author = '', ...lines] = entry.split('\n');
    return /\bbot\]?$/i.test(author) ? [] : lines.join('\n');
  });
  const isUsual = (pattern: RegExp): boolean =>
    messages.length >= FEWEST_COMMITS &&
    messages.filter((message) => pattern.test(message)).length >= USUAL_SHARE * messages.length;

  const signOff = isUsual(/^Signed-off-by: /m) && { signOff: true as const };
  const [pattern, opening] = OPENINGS.find(([start]) => isUsual(new RegExp(`^${start}`))) ?? [];
  if (opening === undefined) return signOff ? { commit: signOff } : {};
  const heading = opening + (isUsual(new RegExp(`^${pattern}[a-z]`)) ? '{lowerSummary}' : '{summary}');
  const subject = heading.includes('{key}') ? heading : `${heading} ({key})`;
  return { commit: { subject, ...signOff }, pullRequest: { title: subject } };
}
