import type { IssuesConfig } from '../../../../config/tracker.ts';
import type { Status } from '../../../../run/status.ts';
import type { Author, Move } from '../../../../run/ticket.ts';
import type { Issue } from '../wire.ts';
import type { Entry, History } from './history.ts';
import { stageNamed } from './stage-labels.ts';

/** Swapping one label for another is two events, and one move. */
const SWAP_MS = 5000;

export interface HandOver {
  id: number;
  by: Author;
  at: number;
  createdAt: number;
}

interface Standing {
  /** The stage label that a writer added last, unless it was taken off again. */
  stage: Status | null;
  /** Why an issue that is closed counts as finished or not. */
  closed: 'completed' | 'dropped' | null;
  /** The last time that a writer added the first stage's label, unless an edit has withdrawn that. */
  handOver: HandOver | null;
  isWithdrawn: boolean;
}

export interface Progress extends Standing {
  status: Status | null;
  statusName: string;
  moves: Move[];
}

/** The id of the move that a withdrawal is. */
function withdrawalId(handOver: HandOver): string {
  return `withdrawn-${handOver.id}`;
}

/**
 * The core posts its reason for a stop under this marker. Using it here keeps the core from adding advice that does not
 * apply.
 */
export function withdrawalMarker(handOver: HandOver): string {
  return `parked-${withdrawalId(handOver)}`;
}

/** Works out the stage, and the moves that led to it, from what people with write access did. */
export function replay(config: IssuesConfig, issue: Issue, { entries, opener }: History): Progress {
  const lastClosing = entries.findLast(({ kind }) => kind === 'closed');
  let standing: Standing = { stage: null, closed: null, handOver: null, isWithdrawn: false };
  const moves: Move[] = [];
  let removal: Move | null = null;

  for (const recorded of entries) {
    // GitHub may leave the reason out of the event.
    const hasReason = recorded.kind === 'closed' && recorded === lastClosing && !issue.isOpen;
    const entry = hasReason ? { ...recorded, isDropped: issue.isDropped } : recorded;
    const before = standing;
    standing = after(config, before, entry, opener);
    const [{ status: from }, { status: to, statusName: toName }] = [
      shown(config, before),
      shown(config, standing),
    ];
    const isRenewed = standing.handOver !== before.handOver && to === 'readyForPlanning';
    if (from === to && !isRenewed) continue;

    const { by: author, at } = entry;
    const id = entry.kind === 'remark' ? before.handOver && withdrawalId(before.handOver) : String(entry.id);
    const move: Move = {
      id: id ?? '',
      author: entry.kind === 'remark' ? opener : author,
      at,
      from,
      to,
      toName,
    };
    if (entry.kind === 'labelled' && removal && isSwap(removal, move)) {
      moves.pop();
      move.from = removal.from;
    }
    moves.push(move);
    removal = entry.kind === 'unlabelled' ? move : null;
  }

  // The issue's own state, and not its history, decides whether it is closed.
  const closed = issue.isOpen ? null : (standing.closed ?? (issue.isDropped ? 'dropped' : 'completed'));
  return { ...standing, closed, ...shown(config, { ...standing, closed }), moves };
}

function isSwap(removal: Move, move: Move): boolean {
  return removal.author.id === move.author.id && move.at - removal.at <= SWAP_MS && removal.from !== move.to;
}

function after(config: IssuesConfig, standing: Standing, entry: Entry, opener: Author): Standing {
  const { stage, handOver } = standing;
  const isWriter = entry.by.kind === 'person';
  switch (entry.kind) {
    case 'labelled': {
      const named = stageNamed(config, entry.label);
      if (!isWriter) return standing;
      if (named === 'readyForPlanning')
        return { ...standing, stage: named, handOver: entry, isWithdrawn: false };
      return opener.kind === 'person' || handOver ? { ...standing, stage: named } : standing;
    }
    // Whoever can take the label off can stop the work, since stopping gives nothing away.
    case 'unlabelled':
      return stageNamed(config, entry.label) === stage ? { ...standing, stage: null } : standing;
    // An outsider can close and reopen their own issue. That neither finishes the work nor starts it again.
    case 'closed': {
      const isDropped = entry.isDropped || (entry.by.kind === 'customer' && stage !== 'done');
      return { ...standing, closed: isDropped ? 'dropped' : 'completed' };
    }
    case 'reopened':
      return { ...standing, closed: null, stage: isWriter && stage !== 'done' ? stage : null };
    case 'remark': {
      const { hidden } = entry.remark;
      const withdraws = handOver && hidden?.is === 'note' && hidden.marker === withdrawalMarker(handOver);
      return withdraws ? { ...standing, stage: null, handOver: null, isWithdrawn: true } : standing;
    }
    case 'renamed':
    case 'other':
      return standing;
  }
}

function shown(
  config: IssuesConfig,
  { stage, closed, isWithdrawn }: Standing,
): Pick<Progress, 'status' | 'statusName'> {
  if (closed === 'dropped') return { status: null, statusName: 'Closed' };
  if (closed === 'completed')
    return { status: 'done', statusName: stage === 'done' ? config.stageLabels.done : 'Closed' };
  if (stage !== null) return { status: stage, statusName: config.stageLabels[stage] };
  return { status: null, statusName: isWithdrawn ? 'Edited since its hand-over' : 'Open' };
}
