import { NotNow } from '../../../../basics/errors.ts';
import type { Board } from '../board.ts';
import { keyOf, sameName } from '../keys.ts';
import { withoutHtmlComments } from '../text/defuse.ts';
import type { Issue } from '../wire.ts';
import { checkText } from './hand-over.ts';
import { historyOf, type History } from './history.ts';
import { replay, type HandOver, type Progress } from './replay.ts';
import { stageNamed } from './stage-labels.ts';

const LONGEST_LAG_MS = 30_000;

/** An issue, with what its history makes of it. */
export interface View extends History, Progress {
  issue: Issue;
  /** Whether its text may reach an agent. */
  isTrusted: boolean;
  /** The comment that we still have to post on an outsider's issue. */
  owed: { comment: 'receipt' | 'withdrawal'; handOver: HandOver } | null;
}

export async function viewOf(board: Board, issue: Issue): Promise<View> {
  const history = await historyOf(board, issue);
  requireCaughtUp(board, issue, history);
  const progress = replay(board.config, issue, history);
  const view = { ...history, ...progress, issue, isTrusted: history.opener.kind === 'person', owed: null };
  const { handOver } = progress;
  if (view.isTrusted || !handOver) return view;

  const text = await checkText(board, issue, history, handOver);
  if (text === 'noted') return { ...view, isTrusted: true };
  if (text === 'unnoted') return { ...view, isTrusted: true, owed: { comment: 'receipt', handOver } };
  if (progress.closed || progress.status === 'done') return view;
  return {
    ...view,
    status: null,
    statusName: 'Edited since its hand-over',
    owed: { comment: 'withdrawal', handOver },
  };
}

/** A timeline can lag behind its issue. Read now, the label would go unnoticed until the issue next changed. */
function requireCaughtUp({ config }: Board, issue: Issue, { entries }: History): void {
  if (Math.abs(Date.now() - issue.updatedAt) > LONGEST_LAG_MS) return;
  const unrecorded = issue.labels.find(
    ({ name }) =>
      stageNamed(config, name) !== null &&
      !entries.some((entry) => entry.kind === 'labelled' && sameName(entry.label, name)),
  );
  if (unrecorded)
    throw new NotNow(
      `The history of ${keyOf(config, issue.number)} does not show yet who added ${unrecorded.name}.`,
    );
}

/** Whoever handed over an outsider's issue saw only the rendered page, so HTML comments are removed. */
export function vouchedBody({ issue, opener }: View): string {
  return opener.kind === 'person' ? issue.body : withoutHtmlComments(issue.body);
}
