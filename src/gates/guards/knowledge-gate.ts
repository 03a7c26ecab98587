import { countOf } from '../../basics/markdown.ts';
import { pathsOf } from '../../basics/paths.ts';
import { filesAt, hasKnowledge, isKnowledge, MARKER, type Files } from '../../knowledge/files.ts';
import { lint } from '../../knowledge/lint.ts';
import { indexOf } from '../../knowledge/node-index.ts';
import { binds } from '../../knowledge/node.ts';
import { describeWriteBack } from '../../knowledge/run-write-back.ts';
import { blockingFindings, type Objection } from '../../run/finding.ts';
import { failed, notRun, passed, type Gate } from '../gate.ts';
import { stillOpen, waivedBy } from '../waivers.ts';

/** `kb lint`, less the faults that were there before the change. */
export const knowledgeGate: Gate = async ({ ticket, repository, base, head, diff }, _tools, waivers) => {
  const before = await filesAt(repository, diff.foundation ?? base);
  const after = await filesAt(repository, head);
  if (!hasKnowledge(before) && !hasKnowledge(after)) return notRun('The repository has no knowledge base.');

  const citing = diff.changes
    .filter(({ kind }) => kind === 'text')
    .flatMap(pathsOf)
    .filter((path) => !isKnowledge(path));
  const inherited = new Set((hasKnowledge(before) ? await lint(before, citing) : []).map(({ text }) => text));
  const faults = hasKnowledge(after)
    ? [...(await deletions(before, after)), ...(await lint(after, citing))]
    : [{ file: MARKER, text: 'The change turns the knowledge base off.', remedy: 'Restore this file.' }];
  const found = blockingFindings(
    'knowledge',
    faults.filter(({ text }) => !inherited.has(text)),
  );
  if (found.length === 0) {
    const sentences = [
      'The change adds no fault to the knowledge base.',
      await describeWriteBack(ticket, after),
    ];
    return passed(sentences.filter(Boolean).join(' '));
  }

  const findings = stillOpen(found, waivers);
  if (findings.length === 0) return waivedBy(waivers);
  // A writer can fix a stale anchor by its answer alone, which must not count as doing nothing.
  return failed(
    `The change leaves ${countOf(findings.length, 'fault')} in the knowledge base.`,
    findings,
    'answer',
  );
};

async function deletions(before: Files, after: Files): Promise<Objection[]> {
  const { entries } = await indexOf(after);
  return [...(await indexOf(before)).entries.values()]
    .filter(({ node }) => (binds(node) || node.type === 'retraction') && !entries.has(node.id))
    .map(({ path, node }) => ({
      file: path,
      text: `${node.id} is deleted.`,
      remedy: 'Restore it. A node that no longer holds is retracted.',
    }));
}
