import { code, paragraphs } from '../../../../basics/markdown.ts';
import type { Board } from '../board.ts';
import { sameName } from '../keys.ts';
import { receiptMarker, textDigest } from '../reading/hand-over.ts';
import { withdrawalMarker } from '../reading/replay.ts';
import { recordIn } from '../reading/ticket-of.ts';
import type { View } from '../reading/view.ts';
import { ensureNote } from './comments.ts';
import { removeLabels } from './labels.ts';
import { close, otherStageLabels, STAYS_OPEN } from './moves.ts';

/**
 * Does one housekeeping task on an issue, outside any run. Returns whether it did, so that the issue is read again. An
 * issue that was never handed over is left as it is.
 */
export async function keepUp(board: Board, view: View): Promise<boolean> {
  const { issue, owed, stage, isWithdrawn } = view;
  if (!issue.isOpen) return false;
  if (owed) {
    await ensureNote(board, issue.number, { ...noteFor(board, owed), text: textDigest(issue) });
    return true;
  }
  if (recordIn(view) === null && !isWithdrawn) return false;

  // People give commands by adding a label, and cannot add one that is still there.
  const stale = otherStageLabels(board, issue, stage).flatMap((label) => {
    const added = view.entries.findLast(
      (entry) => entry.kind === 'labelled' && sameName(entry.label, label.name),
    );
    return added?.kind === 'labelled' ? { label, added } : [];
  });
  for (const { label, added } of stale.filter((one) => one.added.by.kind === 'customer')) {
    const body = `**Nothing has changed:** ${code(label.name)} counts only when someone with write access adds it, so it was taken off again.`;
    await ensureNote(board, issue.number, { marker: `reply-label-${added.id}`, body });
  }
  await removeLabels(
    board,
    issue,
    stale.map(({ label }) => label),
  );

  const isLeftOpen =
    stage === 'done' &&
    !view.entries.some(({ remark }) => remark?.hidden?.is === 'note' && remark.hidden.marker === STAYS_OPEN);
  if (isLeftOpen) await close(board, issue);
  return stale.length > 0 || isLeftOpen;
}

function noteFor(
  { config }: Board,
  { comment, handOver }: NonNullable<View['owed']>,
): { marker: string; body: string } {
  if (comment === 'receipt') {
    const body = `${handOver.by.name} handed this issue over with its current text. If its title or text is edited, it must be handed over again.`;
    return { marker: receiptMarker(handOver), body };
  }
  const body = paragraphs(
    '**Work has stopped**, because this issue was edited after it was handed over, and its author has no write access. No agent has seen the new text.',
    `To hand it over again, someone with write access reads it and adds the label ${code(config.stageLabels.readyForPlanning)}. Until then, commands in comments do nothing.`,
  );
  return { marker: withdrawalMarker(handOver), body };
}
