import type { Flow } from '../run/flow.ts';
import type { Act } from '../run/parts/decisions.ts';
import { changed, type Run } from '../run/run.ts';
import type { Split } from '../run/split.ts';
import { actName } from '../run/steering/from-parent.ts';
import { SIDE_STEPS } from './common.ts';

/** A split ticket that is planned again still has its parts, and a person may have resumed one since. */
export const STOPPING_EARLIER_PARTS: NonNullable<Flow['steering']> = {
  afterMove(_before, { id }, usual) {
    const run = usual();
    return run.position.state === 'parked' ? stoppingParts(run, { via: 'move', id }) : run;
  },

  afterCommand({ run, comment }, { kind }, usual) {
    const stops = kind === 'stop' && run.position.state !== 'finished';
    return stops ? stoppingParts(usual(), { via: 'comment', id: comment.id }) : usual();
  },
};

export function withSplit(run: Run, changes: Partial<Split>): Run {
  const { split } = run.planning;
  return changed(run, { planning: { split: split && { ...split, ...changes } } });
}

/** An approval that has not reached the parts yet is cancelled by the stop. */
export function stoppingParts(run: Run, act: Act): Run {
  if (run.planning.split === null) return run;
  return changed(withSplit(run, { stoppedBy: actName(act) }), {
    position: { sideStep: SIDE_STEPS.stopParts },
    flowState: { approveAll: [] },
  });
}
