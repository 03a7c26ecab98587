import { posix } from 'node:path';
import type { Review } from '../gates/critic/review-score.ts';
import type { Finding } from '../run/finding.ts';
import type { Defect } from './case.ts';

const NEAR_LINES = 3;

/** These gates run the case's own commands, so their failure says nothing about a reviewer. */
const COMMAND_GATES = new Set(['checks', 'suite']);

/** A defect is `caught`, `missed` or `misplaced`; a clean change is `passed` or `rejected`. */
export type Outcome = 'caught' | 'missed' | 'misplaced' | 'passed' | 'rejected' | 'escalated' | 'error';

export interface Judgement {
  verdict: Review['verdict'];
  gates: { name: string }[];
  findings: Finding[];
  review: Pick<Review, 'verdict' | 'criteria'> | null;
}

type Place = Pick<Finding, 'file' | 'line'>;

export function outcomeOf(defect: Defect | undefined, judgement: Judgement): Outcome {
  const { verdict, gates, review } = judgement;
  if (verdict === 'escalate') return review?.verdict === 'escalate' ? 'escalated' : 'error';
  if (verdict === 'pass') return defect ? 'missed' : 'passed';
  if (COMMAND_GATES.has(gates.at(-1)?.name ?? '')) return 'error';
  if (!defect) return 'rejected';
  return objections(judgement).some((place) => isAt(defect, place)) ? 'caught' : 'misplaced';
}

/** An unmet criterion is a blocking finding too, and its evidence is its place. */
function objections({ findings, review }: Judgement): Place[] {
  const cited = (review?.criteria ?? [])
    .filter(({ met }) => !met)
    .flatMap(({ evidence }) => evidence.split(/[\s`'"(),;]+/))
    .flatMap((word) => {
      const [, file, line] = /^([^:]+):(\d+)/.exec(word) ?? [];
      return file === undefined ? [] : [{ file, line: Number(line) }];
    });
  return [...findings.filter(({ severity }) => severity !== 'suggestion'), ...cited];
}

function isAt(defect: Defect, { file, line }: Place): boolean {
  const path = posix.normalize(file ?? '');
  const isSameFile =
    [defect.file, `b/${defect.file}`].includes(path) ||
    (posix.isAbsolute(path) && path.endsWith(`/${defect.file}`));
  if (!isSameFile || defect.line === undefined) return isSameFile;
  return (
    line !== undefined &&
    line >= defect.line - NEAR_LINES &&
    line <= (defect.endLine ?? defect.line) + NEAR_LINES
  );
}
