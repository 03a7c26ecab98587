import { countOf } from '../../basics/markdown.ts';
import { pathsOf } from '../../basics/paths.ts';
import { filesAt, hasKnowledge, isKnowledge, MARKER, type Files } from '../../knowledge/files.ts';
import { lint } from '../../knowledge/lint.ts';
import { indexOf, type Fault } from '../../knowledge/node-index.ts';
import { goesOn, type Gate } from '../gate.ts';
import { stillOpen, waivedBy, waiversOf } from '../waivers.ts';
import { blockingFindings } from './findings.ts';

/** `kb lint`, less the faults that were there before the change. */
export const knowledgeGate: Gate = {
  name: 'knowledge',
  kind: 'rule',
  async judge({ run }, subject) {
    const { repository, base, head, scope } = subject;
    const before = await filesAt(repository, scope.foundation ?? base);
    const after = await filesAt(repository, head);
    if (!hasKnowledge(before) && !hasKnowledge(after))
      return goesOn('not run', 'The repository has no knowledge base.');

    const citing = scope.changes
      .filter(({ kind }) => kind === 'text')
      .flatMap(pathsOf)
      .filter((path) => !isKnowledge(path));
    const inherited = new Set(
      (hasKnowledge(before) ? await lint(before, citing) : []).map(({ text }) => text),
    );
    const faults = hasKnowledge(after)
      ? [...(await deletions(before, after)), ...(await lint(after, citing))]
      : [{ file: MARKER, text: 'The change turns the knowledge base off.', remedy: 'Restore this file.' }];
    const found = blockingFindings(
      'knowledge',
      faults.filter(({ text }) => !inherited.has(text)),
    );
    if (found.length === 0) return goesOn('passed', 'The change adds no fault to the knowledge base.');
    const waivers = waiversOf('knowledge', run, subject);
    const findings = stillOpen(found, waivers);
    if (findings.length === 0) return waivedBy(waivers);
    return {
      // It names no tree: a writer can mend a stale anchor by its answer alone, which must not count as doing nothing.
      kind: 'rejected',
      cause: 'findings',
      reason: `The change leaves ${countOf(findings.length, 'fault')} in the knowledge base.`,
      findings,
    };
  },
};

async function deletions(before: Files, after: Files): Promise<Fault[]> {
  const { entries } = await indexOf(after);
  return [...(await indexOf(before)).entries.values()]
    .filter(({ node }) => node.type !== 'fact' && !entries.has(node.id))
    .map(({ path, node }) => ({
      file: path,
      text: `${node.id} is deleted.`,
      remedy: 'Restore it. A node that no longer holds is retracted.',
    }));
}
