import type { Playbook } from '../agents/prompts/playbook.ts';
import { reviewChange, type Ask } from '../gates/critic/review.ts';
import type { LearnedChange } from '../knowledge/learned/change.ts';
import { hitsOf } from '../knowledge/learned/guard.ts';
import { lessonsFor } from '../knowledge/learned/lessons.ts';
import type { FileChange } from '../ports/file-change.ts';
import type { Finding } from '../run/finding.ts';

export type Replay = { kind: 'caught' | 'missed' | 'error'; detail: string };

type Golden = NonNullable<LearnedChange['case']>;

export function replayGuard(forbids: NonNullable<LearnedChange['forbids']>, { artefact }: Golden): Replay {
  const [hit] = hitsOf(forbids, artefact);
  return hit
    ? { kind: 'caught', detail: `${hit.file}:${hit.line}` }
    : { kind: 'missed', detail: 'The guard does not fire.' };
}

/** The lane's own critic grades the work again, with this one line added. It is not shown what the person said. */
export async function replayLine(
  change: LearnedChange,
  golden: Golden,
  playbook: Playbook,
  ask: Ask,
): Promise<Replay> {
  const changes = golden.artefact.map((file): FileChange => ({
    ...file,
    oldPath: file.path,
    status: 'modified',
    kind: 'text',
    before: null,
    after: null,
    removed: [],
  }));
  const material = {
    ticket: { key: golden.run, summary: golden.summary, description: '' },
    conventions: lessonsFor([change], 'judge'),
    changes,
    background: [],
    attachments: [],
    requests: [],
    plan: null,
    criteria: [],
    corrections: [],
    commits: [],
    gates: [],
    notes: [],
    previous: null,
    coverage: null,
  };
  const graded = await reviewChange(material, playbook, ask);
  if (graded.kind === 'broken') return { kind: 'error', detail: graded.reason };
  const isOwed = ({ text }: Finding): boolean => text.includes(change.id);
  const finding = graded.review.verdict === 'fail' ? graded.review.findings.find(isOwed) : undefined;
  return finding
    ? { kind: 'caught', detail: finding.text }
    : { kind: 'missed', detail: `The critic did not fail it with a finding that names ${change.id}.` };
}
