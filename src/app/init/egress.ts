/** What the program in a command downloads from. Gradle's own downloads lead on to GitHub. */
const NEEDS: [RegExp, string[]][] = [
  [/\b(npm|npx|pnpm|yarn|bun)\b/, ['npm']],
  [/\b(pip3?|uv|poetry|pytest|tox)\b/, ['pypi']],
  [/(^|\s)go\s/, ['go']],
  [/\bcargo\b/, ['cargo']],
  [/\b(mvnw?|gradlew?)\b/, ['maven']],
  [/\bgradlew?\b/, ['*.gradle.org']],
  [/\bgradlew\b/, ['github.com', 'release-assets.githubusercontent.com']],
];

/** Undefined when the commands do not show what they need, as with Make. */
export function egressFor(commands: Record<string, string>): { allow: string[] } | undefined {
  const lines = Object.values(commands).join('\n');
  const allow = NEEDS.flatMap(([program, entries]) => (program.test(lines) ? entries : []));
  return allow.length > 0 ? { allow } : undefined;
}
