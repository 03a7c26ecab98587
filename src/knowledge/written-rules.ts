import { posix } from 'node:path';
import { withUnixLineEnds } from '../basics/code-blocks.ts';
import { distinctBy } from '../basics/lists.ts';
import { bullets, code, excerpt } from '../basics/markdown.ts';
import { pathMatcher } from '../basics/paths.ts';
import type { BriefPart } from '../ports/brief.ts';
import type { Document } from '../run/ticket.ts';
import type { Files } from './files.ts';

const MOST_FILES = 20;
const ALL_CHARACTERS = 60_000;
const FILE_CHARACTERS = 20_000;

/** Each holds for the folder that it is in. */
const FOR_AGENTS =
  /(?:^|\/)(?:(?:\.claude\/)?CLAUDE\.md|AGENTS?\.md|GEMINI\.md|CONVENTIONS\.md|\.(?:cursor|windsurf|cline)rules|\.github\/copilot-instructions\.md|\.junie\/guidelines\.md|\.gemini\/styleguide\.md)$/i;
/** Front matter may narrow each to some paths. */
const SCOPED =
  /(?:^|\/)(?:\.(?:claude|cursor|windsurf)\/rules|\.clinerules|\.github\/instructions)\/.+\.mdc?$/i;
const FOR_PEOPLE =
  /(?:^|\/)(?:(?:\.github|docs?)\/)?(?:CONTRIBUTING|STYLE(?:[-_]?GUIDE)?|COD(?:E|ING)[-_](?:STYLE|STANDARDS|GUIDELINES))(?:\.(?:md|rst|adoc|txt))?$/i;
const KINDS = [FOR_AGENTS, SCOPED, FOR_PEOPLE];
const OTHER_PEOPLES = /(?:^|\/)(?:node_modules|vendor|third[-_]party)\//;

/** `@docs/style.md` takes in another file. A symbolic link reads as the path that it points at. */
const IMPORT = /(?<!\S)@([\w./-]+\.\w+)|^([\w./-]+\.\w+)$/g;

/** The repository's rules for those paths or globs. Rules for other paths are only named. */
export async function writtenRules(files: Files, paths: string[]): Promise<BriefPart> {
  const own = files.paths.filter(
    (path) => KINDS.some((kind) => kind.test(path)) && !OTHER_PEOPLES.test(path),
  );
  const found = KINDS.flatMap((kind) =>
    own
      .filter((path) => KINDS.find((one) => one.test(path)) === kind)
      .map((path) => ({ path, folder: path.replace(kind, '') })),
  );
  const inHand = [...paths, ...files.paths.filter(pathMatcher(paths))];
  const near = found.filter(
    ({ folder }) => folder === '' || inHand.some((path) => `${path}/`.startsWith(`${folder}/`)),
  );
  const documents = await files.read(near.map(({ path }) => path));
  const applying = near.flatMap(({ path, folder }) =>
    documents.filter(({ name, text }) => name === path && appliesTo(text, folder, inHand)),
  );
  const whole: Document[] = [];
  for (const document of applying) whole.push(...(await withImports(files, document)));

  const part = withinLimits(distinctBy(whole.toReversed(), ({ text }) => text).toReversed());
  const others = found.map(({ path }) => path).filter((path) => !applying.some(({ name }) => name === path));
  const index = {
    name: 'rules for other paths; read any that covers a file you touch',
    text: bullets(others.slice(0, 100)),
  };
  return { ...part, texts: [...part.texts, ...(others.length > 0 ? [index] : [])] };
}

/** Read line by line, since Cursor writes globs that are not valid YAML. */
function appliesTo(text: string, folder: string, paths: string[]): boolean {
  const head = /^\uFEFF?---\n([^]*?)\n---/.exec(withUnixLineEnds(text))?.[1] ?? '';
  if (/^(?:alwaysApply: *true|trigger: *always_on)/m.test(head)) return true;
  const listed = /^(?:globs|applyTo|paths):(.*(?:\n\s*- .*)*)/m.exec(head)?.[1] ?? '';
  const globs = (listed.match(/(?:\{[^}]*\}|[^\s,"'[\]])+/g) ?? []).filter((glob) => glob !== '-');
  if (globs.length === 0) return !/^alwaysApply: *false/m.test(head);
  if (globs.some((glob) => /^\*\*(?:\/\*)?$/.test(glob))) return true;
  return paths.some(
    pathMatcher(globs.map((glob) => posix.join(folder, glob.includes('/') ? '' : '**', glob))),
  );
}

async function withImports(files: Files, document: Document): Promise<Document[]> {
  const named = Array.from(document.text.trim().matchAll(IMPORT), ([, imported, linked]) =>
    posix.join(posix.dirname(document.name), imported ?? linked ?? ''),
  );
  const imported = await files.read(
    named.filter((path) => /\.(?:mdc?|txt|rst)$/i.test(path) && files.paths.includes(path)),
  );
  const isOnlyAPointer = imported.length > 0 && document.text.trim().replace(IMPORT, '').trim() === '';
  return isOnlyAPointer ? imported : [document, ...imported];
}

function withinLimits(documents: Document[]): BriefPart {
  const part: BriefPart = { texts: [], read: [], unread: [] };
  let room = ALL_CHARACTERS;
  for (const { name, text: whole } of documents) {
    const text = excerpt(whole, FILE_CHARACTERS);
    if (part.texts.length === MOST_FILES || text.length > room) {
      part.unread.push({ what: code(name), why: 'past the limit on conventions' });
      continue;
    }
    room -= text.length;
    part.texts.push({ name, text });
    part.read.push(text === whole ? code(name) : `${code(name)} (shortened)`);
  }
  return part;
}
