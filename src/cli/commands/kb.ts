import { resolve } from 'node:path';
import { openCheckout, type Checkout } from '../../app/knowledge-checkout.ts';
import { UsageError } from '../../basics/errors.ts';
import { isGenerated } from '../../basics/file-kinds.ts';
import { countOf } from '../../basics/markdown.ts';
import { tidyPath } from '../../basics/paths.ts';
import { anchorFrom } from '../../knowledge/anchors.ts';
import { anchorsFor, authored, currentEntry, retraction, type Draft } from '../../knowledge/authoring.ts';
import { bearingOn, describeNode } from '../../knowledge/briefing.ts';
import { factEdits } from '../../knowledge/facts.ts';
import { hasKnowledge, isKnowledge, MARKER } from '../../knowledge/files.ts';
import { writePage } from '../../knowledge/front-matter.ts';
import { lint } from '../../knowledge/lint.ts';
import { pathFor, type Node } from '../../knowledge/node.ts';
import { indexOf, lastWordOn } from '../../knowledge/node-index.ts';
import { placeOf } from '../../run/finding.ts';
import { columns, definedVariables, EXIT, printable, type Terminal } from '../terminal.ts';

type Options = { repo: string; json?: true };
export type AddOptions = Options & Omit<Draft, 'type' | 'text'>;

const MEDIA = /\.(png|jpe?g|gif|webp|ico|pdf|zip|gz|jar|woff2?|ttf|mp[34]|mov|wasm|bin|parquet|sqlite|db)$/i;

export async function init(terminal: Terminal, options: Options): Promise<number> {
  const checkout = await checkoutOf(terminal, options);
  if (!hasKnowledge(checkout)) {
    const marker = '# This file turns on the knowledge base. See "lanekeeper kb --help".\nformat: 1\n';
    await checkout.write(new Map([[MARKER, marker]]));
    if (!hasKnowledge(await checkoutOf(terminal, options)))
      throw new UsageError(`Git ignores ${MARKER}. Take it out of .gitignore, and run this again.`);
  }
  terminal.stderr.write(
    'The knowledge base is in knowledge/. Agents use it once it is on the base branch.\n',
  );
  return facts(terminal, options);
}

export async function facts(terminal: Terminal, options: Options): Promise<number> {
  const checkout = await knowledgeOf(terminal, options);
  const edits = await factEdits(checkout, await indexOf(checkout));
  await checkout.write(edits);
  terminal.stderr.write(`The facts are up to date: ${countOf(edits.size, 'file')} changed.\n`);
  return EXIT.ok;
}

export async function check(terminal: Terminal, options: Options): Promise<number> {
  const checkout = await knowledgeOf(terminal, options);
  const citing = checkout.paths.filter(
    (path) => !isKnowledge(path) && !isGenerated(path) && !MEDIA.test(path),
  );
  const faults = await lint(checkout, citing);
  const lines = faults.map((fault) => `${placeOf(fault)}: ${fault.text} ${fault.remedy}\n`);
  print(terminal, options, { faults }, lines.join('') || 'The knowledge base is sound.\n');
  return faults.length === 0 ? EXIT.ok : EXIT.failed;
}

export async function add(
  terminal: Terminal,
  type: string,
  text: string,
  options: AddOptions,
): Promise<number> {
  const checkout = await knowledgeOf(terminal, options);
  return create(terminal, checkout, await authored(checkout, { ...options, type, text }));
}

export async function retract(
  terminal: Terminal,
  id: string,
  reason: string,
  options: Options,
): Promise<number> {
  const checkout = await knowledgeOf(terminal, options);
  return create(terminal, checkout, retraction(await indexOf(checkout), id, reason));
}

export async function confirm(
  terminal: Terminal,
  id: string,
  options: Options & { anchor?: string[] },
): Promise<number> {
  const checkout = await knowledgeOf(terminal, options);
  const { path, node } = currentEntry(await indexOf(checkout), id);
  const anchors = await anchorsFor(checkout, options.anchor?.map(anchorFrom) ?? node.anchors);
  await checkout.write(new Map([[path, writePage({ ...node, anchors })]]));
  terminal.stderr.write(`${node.id} is anchored to the code as it is now.\n`);
  return EXIT.ok;
}

export async function show(terminal: Terminal, typed: string, options: Options): Promise<number> {
  const id = typed.replace(/^kb:/, '');
  const node = lastWordOn(await indexOf(await knowledgeOf(terminal, options)), id);
  if (!node) throw new UsageError(`There is no node ${id}. "lanekeeper kb list" shows the ids.`);
  if (node.type === 'retraction') {
    print(terminal, options, node, `${id} is retracted: ${node.text}\n`);
    return EXIT.failed;
  }
  if (node.id !== id) terminal.stderr.write(`${id} is replaced by ${node.id}.\n`);
  print(terminal, options, node, `${describeNode(node)}\n`);
  return EXIT.ok;
}

export async function list(
  terminal: Terminal,
  words: string[],
  options: Options & { path?: string[] },
): Promise<number> {
  const index = await indexOf(await knowledgeOf(terminal, options));
  const candidates = options.path
    ? bearingOn(index, { paths: options.path.map(tidyPath), text: '' })
    : index.current.map(({ node }) => node);
  const nodes = candidates.filter((node) =>
    words.every((word) => describeNode(node).toLowerCase().includes(word.toLowerCase())),
  );
  if (index.faults.length > 0)
    terminal.stderr.write(
      `Left out: ${countOf(index.faults.length, 'file')}. "lanekeeper kb lint" says why.\n`,
    );
  const rows = nodes.map(({ id, type, text }) => [id, type, text.replace(/\s+/g, ' ')]);
  print(terminal, options, nodes, columns(rows));
  return EXIT.ok;
}

async function create(terminal: Terminal, checkout: Checkout, node: Node): Promise<number> {
  await checkout.write(new Map([[pathFor(node.id), writePage(node)]]));
  terminal.stdout.write(`${node.id}\n`);
  return EXIT.ok;
}

function print({ stdout }: Terminal, { json }: Options, data: unknown, text: string): void {
  stdout.write(json ? `${JSON.stringify(data, null, 2)}\n` : printable(text));
}

function checkoutOf({ cwd, env, signal }: Terminal, { repo }: Options): Promise<Checkout> {
  return openCheckout(resolve(cwd, repo), definedVariables(env), signal);
}

async function knowledgeOf(terminal: Terminal, options: Options): Promise<Checkout> {
  const checkout = await checkoutOf(terminal, options);
  if (hasKnowledge(checkout)) return checkout;
  throw new UsageError(`${checkout.root} has no knowledge base. Start one with "lanekeeper kb init".`);
}
