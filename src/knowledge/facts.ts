import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { isGenerated, isTestFile } from '../basics/file-kinds.ts';
import { distinctBy } from '../basics/lists.ts';
import type { Document } from '../run/ticket.ts';
import { isKnowledge, type Edits, type Files } from './files.ts';
import { writePage } from './front-matter.ts';
import type { Index } from './node-index.ts';
import { idFor, pathFor, type Node } from './node.ts';

const LANGUAGES: Record<string, RegExp> = {
  TypeScript: /\.[cm]?tsx?$/,
  JavaScript: /\.[cm]?jsx?$/,
  Python: /\.py$/,
  Go: /\.go$/,
  Rust: /\.rs$/,
  Java: /\.java$/,
  Kotlin: /\.kt$/,
  Ruby: /\.rb$/,
  'C#': /\.cs$/,
  PHP: /\.php$/,
  SQL: /\.sql$/,
};

const Table = z.object({ dependencies: z.record(z.string(), z.unknown()) });
const Project = z.object({ project: z.object({ dependencies: z.array(z.string()) }) });
const requirementNames = (lines: string[]): string[] =>
  lines.flatMap((line) => /^\w[\w.-]*(?=$|[\s<>=!~;@[])/.exec(line.trim())?.[0] ?? []);

const DEPENDENCIES: Record<string, (text: string) => string[]> = {
  'package.json': (text) => Object.keys(Table.parse(JSON.parse(text)).dependencies),
  'Cargo.toml': (text) => Object.keys(Table.parse(parseToml(text)).dependencies),
  'pyproject.toml': (text) => requirementNames(Project.parse(parseToml(text)).project.dependencies),
  'requirements.txt': (text) => requirementNames(text.split('\n')),
  'go.mod': (text) => text.match(/(?<=^(?:require)?[ \t]+)\S+(?= v\S+\s*$)/gm) ?? [],
};

/** No fact holds a count or a version, so most changes leave them alone and parallel tickets do not collide on them. */
export async function factsOf(files: Files): Promise<Node[]> {
  const ours = files.paths.filter((path) => !isKnowledge(path) && !isGenerated(path));
  const manifests = ours.filter(
    (path) => Object.hasOwn(DEPENDENCIES, posix.basename(path)) && !isTestFile(path),
  );
  const facts = [...ours.flatMap(layoutFacts), ...(await files.read(manifests)).flatMap(dependencyFacts)];
  return distinctBy(facts, ({ id }) => id);
}

/** What makes the stored facts exactly the derived ones. */
export async function factEdits(files: Files, { entries }: Index): Promise<Edits> {
  const facts = await factsOf(files);
  const edits: Edits = new Map();
  for (const { path, node } of entries.values())
    if (node.type === 'fact' && !facts.some(({ id }) => id === node.id)) edits.set(path, null);
  for (const node of facts) {
    const stored = entries.get(node.id);
    if (!stored || !isSameNode(stored.node, node))
      edits.set(stored?.path ?? pathFor(node.id), writePage(node));
  }
  return edits;
}

export function isSameNode(a: Node, b: Node): boolean {
  return writePage(a) === writePage(b);
}

function layoutFacts(path: string): Node[] {
  const [folder = '', ...rest] = path.split('/');
  const language = Object.entries(LANGUAGES).find(([, extension]) => extension.test(path))?.[0];
  if (language === undefined || rest.length === 0 || folder.trim() !== folder || /^[.~]/.test(folder))
    return [];
  const text = `${folder}/ holds ${language} ${isTestFile(path) ? 'tests' : 'code'}.`;
  return [fact(text, folder, text)];
}

function dependencyFacts({ name, text }: Document): Node[] {
  try {
    const names = DEPENDENCIES[posix.basename(name)]?.(text.replace(/^\uFEFF/, '')) ?? [];
    const list = [...new Set(names)].toSorted().map((dependency) => `- ${dependency}`);
    return list.length === 0 ? [] : [fact(name, name, `${name} depends on:\n\n${list.join('\n')}`)];
  } catch {
    // A manifest that lists no dependencies, or is broken, states no fact. The build reports the latter.
    return [];
  }
}

function fact(subject: string, path: string, text: string): Node {
  return { format: 1, id: idFor('fact', subject), type: 'fact', applies: [], anchors: [{ path }], text };
}
