import { posix } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { commandsOf } from '../guards/tampering/runners/shell.ts';
import type { Project, Runner } from '../runners/runner.ts';
import { RUNNERS } from '../runners/table.ts';

/** What may stand before a runner and only starts it. */
const LAUNCHER =
  /^(\w+=\S*|env|cross-env|npx( --\S+)*|(npm|pnpm|yarn) exec( --)?|(uv|poetry|pipenv|pdm) run( --\S+)*|coverage run -m|python[\d.]* -m|(c8|nyc)( --\S+)*|timeout \w+) /;
const MAY_RUN_TESTS =
  /^(make|just|tox|nox|turbo|nx|lerna|(ba)?sh|\S+\.sh)\b|^(?!echo|printf|cd|rm|mkdir|test|\[)\S*( [^-\s]\S*?)?(test|spec)/i;
const MOST_LEVELS = 5;

/** A failure that no test accounts for, whatever the runner. */
export const OTHER_FAULT =
  /ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|coverage threshold .*not met|Coverage for \w+ .*does not meet|Required test coverage .*not reached/;

const Package = z.object({ scripts: z.record(z.string(), z.string()).default({}) });

interface Place {
  folder: string;
  /** The scripts of each package, by its folder. */
  packages: Map<string, Record<string, string>>;
  /** The runners whose settings let them run to their end. */
  runners: NonNullable<Runner['ending']>[];
  level: number;
}

/**
 * Whether a failing test leaves nothing of the command unrun: it ends in one run of a known runner, which does not
 * stop early, and nothing before that runs tests. Whatever cannot be read, such as a Makefile, makes it false.
 */
export async function runsToItsEnd(
  line: string,
  env: Record<string, string>,
  { paths, read, directory }: Pick<Project, 'paths' | 'read' | 'directory'>,
): Promise<boolean> {
  const manifests = await read(paths.filter((path) => posix.basename(path) === 'package.json'));
  const packages = new Map(
    manifests.map(({ name, text }) => [posix.dirname(name), parseJson(Package, text)?.scripts ?? {}]),
  );
  const runners: Place['runners'] = [];
  for (const ending of RUNNERS.flatMap((runner) => runner.ending ?? [])) {
    const files = await read(paths.filter((path) => ending.settings?.test(path)));
    // A package's other scripts may well stop early. The one that is called is read as a command.
    const settings = files.map(({ text }) =>
      text.replace(/"(scripts|\w*[dD]ependencies)"\s*:\s*\{("(\\.|[^"\\])*"|[^"}])*\}/g, ''),
    );
    if (![...settings, ...Object.values(env)].some((text) => ending.early?.test(text))) runners.push(ending);
  }
  return endsInOneRun(line, { folder: directory, packages, runners, level: 0 });
}

function endsInOneRun(line: string, from: Place): boolean {
  const commands = commandsOf(line);
  const last = commands.pop();
  const place = { ...from, level: from.level + 1 };
  if (!last || last.ignored || place.level > MOST_LEVELS) return false;
  for (const { words } of commands) {
    if (words[0] === 'cd') place.folder = posix.join(place.folder, words[1] ?? '', '.');
    else if (mayRunTests(words, place)) return false;
  }
  const scripts = scriptsCalledBy(last.words, place);
  if (scripts.length > 0)
    return scripts.every(
      ({ folder, pre, script, post, goesOn }) =>
        goesOn &&
        post === undefined &&
        endsInOneRun(pre === undefined ? script : `${pre} && ${script}`, { ...place, folder }),
    );
  const call = withoutLaunchers(last.words);
  return place.runners.some((runner) => runner.call.test(call) && !runner.early?.test(last.words.join(' ')));
}

function mayRunTests(words: string[], place: Place): boolean {
  const scripts = scriptsCalledBy(words, place);
  if (place.level > MOST_LEVELS) return true;
  if (scripts.length > 0)
    return scripts.some(({ folder, pre = '', script, post = '' }) =>
      commandsOf([pre, script, post].join('\n')).some((one) =>
        mayRunTests(one.words, { ...place, folder, level: place.level + 1 }),
      ),
    );
  const call = withoutLaunchers(words);
  return MAY_RUN_TESTS.test(call) || RUNNERS.some(({ ending }) => ending?.call.test(call));
}

function withoutLaunchers(words: string[]): string {
  const call = words.join(' ').replace(/^[^\s=]*\//, '');
  // `yarn jest` runs the program, where there is no script of that name.
  const rest = call.replace(LAUNCHER, '').replace(/^(pnpm|yarn) (?!exec )/, '');
  return rest === call ? call : withoutLaunchers([rest]);
}

interface Called {
  folder: string;
  pre: string | undefined;
  /** With the arguments that the caller adds. */
  script: string;
  post: string | undefined;
  /** Its failure keeps no other package's script from running. */
  goesOn: boolean;
}

/** Of a call on some of a workspace's packages, the scripts of them all. */
function scriptsCalledBy(words: string[], { folder, packages }: Place): Called[] {
  const [manager = '', ...rest] = words.slice(
    words.findIndex((word) => !/^(\w+=|env$|corepack$)/.test(word)),
  );
  if (!/^(npm|pnpm|yarn|bun)$/.test(manager)) return [];
  const isOnSeveral = rest.some((word) => /^(-r|--recursive|--filter|-F|--workspaces?|-ws?)(=|$)/.test(word));
  const isValue = (index: number): boolean => /^(--filter|-F|--workspace|-w)$/.test(rest[index - 1] ?? '');
  const at = rest.findIndex((word, index) => !/^(-|run(-script)?$)/.test(word) && !isValue(index));
  const name = rest[at] === 't' ? 'test' : (rest[at] ?? '');
  const added = rest.slice(at + 1).filter((word) => word !== '--');
  const folders = isOnSeveral ? [...packages.keys()].filter((one) => one !== '.') : [folder];
  const isElsewhere = rest.some((word) => /^(-C|--dir|--prefix|--cwd)(=|$)/.test(word));
  return folders.flatMap((one) => {
    const scripts = packages.get(one) ?? {};
    if (!Object.hasOwn(scripts, name)) return [];
    return {
      folder: one,
      pre: scripts[`pre${name}`],
      script: [scripts[name], ...added].join(' '),
      post: scripts[`post${name}`],
      goesOn: !isElsewhere && (!isOnSeveral || (/^p?npm$/.test(manager) && !rest.includes('--bail'))),
    };
  });
}
