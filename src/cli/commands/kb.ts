import {
  addNode,
  confirmNode,
  deriveFacts,
  ensureKnowledge,
  lintKnowledge,
  openKnowledge,
  retractNode,
} from '../../app/knowledge/knowledge-base.ts';
import { UsageError } from '../../basics/errors.ts';
import { countOf, oneLine, shorten } from '../../basics/markdown.ts';
import { tidyPath } from '../../basics/paths.ts';
import type { Draft } from '../../knowledge/authoring.ts';
import { bearingOn, describeNode } from '../../knowledge/briefing.ts';
import { enforcerFaults } from '../../knowledge/enforcers.ts';
import { lintNotes } from '../../knowledge/lint.ts';
import { indexOf, lastWordOn } from '../../knowledge/node-index.ts';
import { pathFor } from '../../knowledge/node.ts';
import { placeOf, type Objection } from '../../run/finding.ts';
import { columns, EXIT, printResult, type JsonOption, type Terminal } from '../terminal.ts';

type Options = JsonOption & { repo: string };
type AddOptions = Options & Omit<Draft, 'type' | 'text'>;

export async function init(cli: Terminal, options: Options): Promise<void> {
  await ensureKnowledge(cli, options.repo);
  cli.stderr.write('The knowledge base is in knowledge/. Agents use it once it is on the base branch.\n');
  await facts(cli, options);
}

export async function facts(cli: Terminal, { repo }: Options): Promise<void> {
  const changed = await deriveFacts(await openKnowledge(cli, repo));
  cli.stderr.write(`The facts are up to date: ${countOf(changed, 'file')} changed.\n`);
}

function describeFault(fault: Objection): string {
  return `${placeOf(fault)}: ${fault.text} ${fault.remedy}\n`;
}

export async function check(cli: Terminal, options: Options): Promise<number> {
  const checkout = await openKnowledge(cli, options.repo);
  const [faults, notes] = [await lintKnowledge(checkout), await lintNotes(checkout)];
  const verdict = faults.map(describeFault).join('') || 'The knowledge base is sound.\n';
  printResult(
    cli,
    options,
    { faults, notes },
    verdict + notes.map((note) => `Note: ${describeFault(note)}`).join(''),
  );
  return faults.length === 0 ? EXIT.ok : EXIT.failed;
}

export async function add(cli: Terminal, type: string, words: string[], options: AddOptions): Promise<void> {
  const draft = { ...options, type, text: words.join(' ') };
  const checkout = await openKnowledge(cli, options.repo);
  const node = await addNode(checkout, draft);
  // Only a warning, since the test or rule may be the next thing that its author writes.
  for (const fault of await enforcerFaults(checkout, [{ path: pathFor(node.id), node }]))
    cli.stderr.write(`"lanekeeper kb lint" will fail. ${describeFault(fault)}`);
  cli.stdout.write(`${node.id}\n`);
}

export async function retract(cli: Terminal, id: string, words: string[], { repo }: Options): Promise<void> {
  const node = await retractNode(await openKnowledge(cli, repo), id, words.join(' '));
  cli.stdout.write(`${node.id}\n`);
}

export async function confirm(
  cli: Terminal,
  id: string,
  options: Options & { anchor?: string[] },
): Promise<void> {
  const node = await confirmNode(await openKnowledge(cli, options.repo), id, options.anchor);
  cli.stderr.write(`${node.id} is anchored to the code as it is now.\n`);
}

export async function show(cli: Terminal, typed: string, options: Options): Promise<number> {
  const id = typed.replace(/^kb:/, '');
  const node = lastWordOn(await indexOf(await openKnowledge(cli, options.repo)), id);
  if (!node) throw new UsageError(`There is no node ${id}. "lanekeeper kb list" shows the ids.`);
  if (node.type === 'retraction') {
    printResult(cli, options, node, `${id} is retracted: ${node.text}\n`);
    return EXIT.failed;
  }
  if (node.id !== id) cli.stderr.write(`${id} is replaced by ${node.id}.\n`);
  printResult(cli, options, node, `${describeNode(node)}\n`);
  return EXIT.ok;
}

export async function list(
  cli: Terminal,
  words: string[],
  options: Options & { path?: string[] },
): Promise<void> {
  const index = await indexOf(await openKnowledge(cli, options.repo));
  const candidates = options.path
    ? bearingOn(index, { paths: options.path.map(tidyPath), text: '' })
    : index.current.map(({ node }) => node);
  const nodes = candidates.filter((node) =>
    words.every((word) => describeNode(node).toLowerCase().includes(word.toLowerCase())),
  );
  if (index.faults.length > 0)
    cli.stderr.write(`Left out: ${countOf(index.faults.length, 'file')}. "lanekeeper kb lint" says why.\n`);
  const rows = nodes.map(({ id, type, text }) => [
    id,
    type,
    type === 'retrospective' ? shorten(oneLine(text), 200) : oneLine(text),
  ]);
  printResult(cli, options, nodes, columns(rows));
}
