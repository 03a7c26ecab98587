import type { Objection } from '../run/finding.ts';
import { digestsIn, nameOf } from './anchors.ts';
import { enforcerFaults } from './enforcers.ts';
import { factsOf, isSameNode } from './facts.ts';
import { markdownIn, MARKER, readEach, WRITE_BACKS, type Files } from './files.ts';
import { readPage } from './front-matter.ts';
import { indexOf, lastWordOn, type Entry, type Index } from './node-index.ts';
import { binds, citationsIn } from './node.ts';
import { WriteBack } from './write-backs.ts';

/** `citing` are the files outside the knowledge base whose citations are checked. */
export async function lint(files: Files, citing: string[]): Promise<Objection[]> {
  const index = await indexOf(files);
  const binding = index.current.filter(({ node }) => binds(node));
  return [
    ...(await formatFaults(files)),
    ...index.faults,
    ...[...index.entries.values()].flatMap((entry) => retractionFaults(index, entry)),
    ...(await citationFaults(files, index, [...binding.map(({ path }) => path), ...citing])),
    ...(await anchorFaults(files, binding)),
    ...(await enforcerFaults(files, binding)),
    ...(await factFaults(files, index)),
  ];
}

/** The advisory nodes whose code is gone. These are reported, and fail nothing. */
export async function lintNotes(files: Files): Promise<Objection[]> {
  const advisory = (await indexOf(files)).current.filter(({ node }) => !binds(node) && node.type !== 'fact');
  const digestOf = await digestsIn(
    files,
    advisory.flatMap(({ node }) => node.anchors),
  );
  return advisory
    .filter(({ node }) => node.anchors.every((anchor) => digestOf(anchor) === null))
    .map(({ path: file, node: { id, type } }) => ({
      file,
      text: `The code of the ${type} ${id} is gone.`,
      remedy: `Move it with "lanekeeper kb confirm ${id} --anchor PATH", or retract it.`,
    }));
}

async function formatFaults(files: Files): Promise<Objection[]> {
  const [marker] = await files.read([MARKER]);
  const faults = (await markdownIn(files, WRITE_BACKS)).flatMap(({ name, text }): Objection[] => {
    const reading = readPage(text, WriteBack);
    if (reading.kind === 'ok') return [];
    return [{ file: name, text: `This is not a write-back: ${reading.problem}.`, remedy: 'Fix the file.' }];
  });
  if (/^\uFEFF?format: *1\s*(#.*)?$/m.test(marker?.text ?? '')) return faults;
  const remedy = 'Restore that line, or use the Lanekeeper that wrote this format.';
  return [{ file: MARKER, text: 'It does not say "format: 1".', remedy }, ...faults];
}

function retractionFaults(index: Index, { path: file, node: { id, retracts } }: Entry): Objection[] {
  if (retracts === undefined) return [];
  const remedy = 'Correct its "retracts".';
  const target = index.entries.get(retracts)?.node;
  if (!target) return [{ file, text: `${id} retracts ${retracts}, which does not exist.`, remedy }];
  if (target.type === 'retraction' || lastWordOn(index, id) === null)
    return [{ file, text: `${id} retracts ${retracts}, which is itself a retraction.`, remedy }];
  const rival = [...index.entries.values()].find(({ node }) => node.retracts === retracts)?.node.id;
  return rival === id ? [] : [{ file, text: `${id} and ${rival} both retract ${retracts}.`, remedy }];
}

async function citationFaults(files: Files, index: Index, paths: string[]): Promise<Objection[]> {
  const faults: Objection[] = [];
  for await (const { name: file, text } of readEach(files, paths)) {
    for (const { id, line } of citationsIn(text)) {
      const truth = lastWordOn(index, id);
      if (truth && truth.type !== 'retraction') continue;
      const why = truth ? 'is retracted' : 'does not exist';
      const remedy = 'Cite a current node, or remove the citation.';
      faults.push({ file, line, text: `Dangling citation: ${id} ${why}.`, remedy });
    }
  }
  return faults;
}

async function anchorFaults(files: Files, entries: Entry[]): Promise<Objection[]> {
  const digestOf = await digestsIn(
    files,
    entries.flatMap(({ node }) => node.anchors),
  );
  return entries.flatMap(({ path: file, node: { id, anchors } }) =>
    anchors.flatMap((anchor) => {
      const now = digestOf(anchor);
      if (now === anchor.digest) return [];
      const [what, how] =
        now === null
          ? ['is gone', `"lanekeeper kb confirm ${id} --anchor PATH"`]
          : ['has changed', `"lanekeeper kb confirm ${id}" (a writer lists it under "holds" instead)`];
      const remedy = `If the node is still true, run ${how}. If not, a person must retract it.`;
      return [{ file, text: `Stale anchor of ${id}: ${nameOf(anchor)} ${what}.`, remedy }];
    }),
  );
}

async function factFaults(files: Files, { entries }: Index): Promise<Objection[]> {
  const derived = await factsOf(files);
  return [...entries.values()]
    .filter(({ node }) => node.type === 'fact' && !derived.some((fact) => isSameNode(fact, node)))
    .map(({ path, node }) => ({
      file: path,
      text: `${node.id} is not what the code gives: it was edited by hand, or the code has changed.`,
      remedy: 'Run "lanekeeper kb facts".',
    }));
}
