import { posix } from 'node:path';
import { isGenerated, isManifest, isTestFile } from '../basics/file-kinds.ts';
import { isListed } from '../basics/paths.ts';
import type { Objection } from '../run/finding.ts';
import { anchorFrom, pinned, wholeWord } from './anchors.ts';
import { isKnowledge, readEach, type Files } from './files.ts';
import type { Entry } from './node-index.ts';

/** Where a repository names the tools and rules that it runs. */
const SETTINGS =
  /(^|\/)(\.[^/]+|[^/]+\.(toml|cfg|ini|gradle|kts)|[^/]*(config|lint|checkstyle)[^/]*\.\w+|biome\.jsonc?|(Make|just|Rake|Jenkins)file|noxfile\.py)$|^\.(github|gitea|circleci|husky|ci)\//i;
/** Tools that come with a language, and so are named in no file. */
const BUILT_IN: [tool: RegExp, file: RegExp][] = [
  [/^(go|gofmt|vet|compiler)$/i, /(^|\/)go\.mod$/],
  [/^(cargo|rustc|rustfmt|clippy|compiler)$/i, /(^|\/)Cargo\.toml$/],
  [/^(tsc|typescript|compiler)$/i, /(^|\/)tsconfig[^/]*\.json$/],
  [/^(javac|compiler)$/i, /\.java$/],
  [/^(pytest|unittest)$/i, /(^|\/)(test_[^/]*|[^/]*_test)\.py$/],
];
const BY_PEOPLE = /^(code-|peer-)?(review(s|ed|ers?)?|critic)$/i;
const FILLER =
  /^(an?|the|our|its|in|on|of|by|and|or|not?|with|via|that|which|is|does|for|from|at|run|rules?|checks?|job|step|tool|script|suite|unit|npm|pnpm|yarn|make|-.*)$/i;
/** Words for a kind of enforcer. They count only when no particular one is named. */
const KINDS: [word: RegExp, file: RegExp][] = [
  [/^tests?$/i, /test|spec/i],
  [
    /^(ci|pipeline)$/i,
    /^\.(github\/workflows|gitea\/workflows|circleci|ci)\/|-(ci|pipelines)\.yml$|^Jenkinsfile$/,
  ],
  [/^lint(ers?|ing)$/i, /lint|ruff|flake8|biome|clippy|rubocop|checkstyle|pyproject\.toml$/i],
];
/** `Node.js` and its like are tools. */
const FILE_NAME =
  /(?<!^(?:[Nn]ode|[Nn]ext|[Vv]ue))\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|swift|sh|json|ya?ml|toml|cfg|ini|xml|md)$|^\.\w+rc$/;

/** A standard that nothing enforces is only a wish. */
export async function enforcerFaults(files: Files, entries: Entry[]): Promise<Objection[]> {
  const faults: Objection[] = [];
  for (const { path: file, node } of entries) {
    const missing = node.enforcedBy === undefined ? null : await missingEnforcer(files, node.enforcedBy);
    if (missing === null) continue;
    faults.push({
      file,
      text: `${node.id} is enforced by "${missing}", which is not in the repository.`,
      remedy: `Add it, or correct the node's "enforcedBy": name a file, a test, a tool or rule that a config file names, or "review".`,
    });
  }
  return faults;
}

/** The text is free, so every file that it names must exist, and failing those, one thing that it names. */
async function missingEnforcer(files: Files, text: string): Promise<string | null> {
  const words = (text.match(/[^\s,;()`"']+/g) ?? []).map((word) => word.replace(/(:\d+)?[.:]?$/, ''));
  const named = words.filter((word) => isPath(files, word));
  for (const word of named) if (!(await isThere(files, word))) return word;
  if (named.length > 0 || words.some((word) => BY_PEOPLE.test(word))) return null;

  const names = words.filter((word) => !FILLER.test(word) && !KINDS.some(([kind]) => kind.test(word)));
  const isImplied = (names.length > 0 ? BUILT_IN : KINDS).some(
    ([name, file]) => words.some((word) => name.test(word)) && files.paths.some((path) => file.test(path)),
  );
  return isImplied || (await namesATool(files, names)) || (await namesATest(files, text, names))
    ? null
    : text;
}

/** A rule such as `import/order` has a slash too, but does not begin with one of the repository's folders. */
function isPath({ paths }: Files, word: string): boolean {
  const { path: named } = anchorFrom(word);
  const [top] = named.split('/');
  return FILE_NAME.test(named) || (word.includes('/') && paths.some((path) => path.startsWith(`${top}/`)));
}

async function isThere(files: Files, word: string): Promise<boolean> {
  const anchor = anchorFrom(word);
  const found = files.paths.filter(
    (path) => isListed(path, [anchor.path]) || posix.basename(path) === anchor.path,
  );
  if (anchor.at === undefined) return found.length > 0;
  for (const path of found) if (await pinned(files, [{ ...anchor, path }])) return true;
  return false;
}

async function namesATool(files: Files, names: string[]): Promise<boolean> {
  const settings = files.paths.filter((path) => SETTINGS.test(path) || isManifest(path));
  const isNamedAfter = (path: string): boolean =>
    names.some((name) => /^\.?([\w-]+?)(rc)?(\.|$)/.exec(posix.basename(path))?.[1] === name.toLowerCase());
  const mentions = names.map((name) => new RegExp(`(?<![\\w-])${wholeWord(name).source}(?![\\w-])`, 'i'));
  return settings.some(isNamedAfter) || anyHolds(files, settings, mentions);
}

/** By its title, or by a name that no sentence would hold by chance. */
function namesATest(files: Files, text: string, names: string[]): Promise<boolean> {
  const quoted = Array.from(text.matchAll(/(["'`])(.{8,}?)\1/g), ([, , title = '']) => title);
  const identifiers = names.filter((name) => /\w_\w|[a-z][A-Z]/.test(name));
  const titles = [...(text.includes(' ') ? [text] : []), ...quoted, ...identifiers];
  return anyHolds(files, files.paths.filter(isTestFile), titles.map(wholeWord));
}

async function anyHolds(files: Files, paths: string[], patterns: RegExp[]): Promise<boolean> {
  const written =
    patterns.length === 0 ? [] : paths.filter((path) => !isGenerated(path) && !isKnowledge(path));
  for await (const { text } of readEach(files, written))
    if (patterns.some((pattern) => pattern.test(text))) return true;
  return false;
}
