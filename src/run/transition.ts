import { digest } from '../basics/digest.ts';
import { isBlocking, type Finding } from './finding.ts';
import { enter, stageOf, stopped, type Flow } from './flow.ts';
import { changed, counted, withComment, withTrail, type Run } from './run.ts';
import { afterChanges } from './step-changes.ts';
import { WORK_LOST, type AnyResult, type Outcome } from './step-result.ts';

type Rejection = Extract<Outcome, { kind: 'rejected' }>;

/** The run after one step. */
export function transition(flow: Flow, before: Run, result: AnyResult): Run {
  const outbox = [...before.position.outbox, ...(result.deliveries ?? [])];
  const applied = changed(afterChanges(before, result.changes ?? {}), {
    position: { trouble: null, outbox },
  });
  const run = result.trail === undefined ? applied : withTrail(applied, result.trail);
  if (before.position.sideStep !== null) return counted(afterSideStep(run, result));

  const stage = stageOf(flow, run.position.stage ?? '');
  switch (result.kind) {
    case 'passed': {
      const next = stage.exits?.[result.exit ?? ''] ?? stage.next;
      // A stop lasts through the stage that reports it, and ends with the next one that passes.
      const going =
        run.position.stage === flow.entries.stop ? run : changed(run, { position: { stop: null } });
      return counted(
        next === null ? changed(going, { position: { state: 'finished', wait: null } }) : enter(going, next),
      );
    }
    case 'waiting': {
      const { reason, seen = null, tickets = [], needsNobody } = result;
      const wait = { reason, seen, tickets, ...(needsNobody && { needsNobody }) };
      return changed(run, { position: { state: 'waiting', wait } });
    }
    case 'blocked':
      return counted(stopped(flow, run, result.reason));
    case 'rejected':
      if (result.cause !== WORK_LOST) return counted(afterRejection(flow, run, result));
      return counted(enter(withTrail(run, result.reason), stage.recoverAt ?? run.position.stage ?? ''));
  }
}

function afterSideStep(run: Run, outcome: Outcome): Run {
  const done = changed(run, { position: { sideStep: null } });
  if (outcome.kind !== 'blocked') return done;
  const body = `**That could not be done.** ${outcome.reason}`;
  return withComment(done, `errand-${run.position.sequence}`, body);
}

function afterRejection(flow: Flow, before: Run, rejection: Rejection): Run {
  const edge = stageOf(flow, before.position.stage ?? '').rejected?.[rejection.cause];
  const signature = signatureOf(rejection.findings);
  const { findings, tree = null, reason } = rejection;
  const build = { needsWriter: true, findings, lastRejection: { tree, findings: signature } };
  const run = withTrail(findings.length === 0 ? before : changed(before, { build }), reason);
  if (!edge) return stopped(flow, run, reason);
  if (edge.bound === 'person')
    return enter(edge.grantsAttempts ? changed(run, { budget: { counters: {} } }) : run, edge.to);

  const { counter, times, exhausted } = edge.bound;
  const taken = run.budget.counters[counter] ?? 0;
  const tallied = changed(run, { budget: { counters: { ...run.budget.counters, [counter]: taken + 1 } } });
  const isStuck = signature !== null && signature === before.build.lastRejection?.findings;
  if (taken < times && !isStuck) return enter(tallied, edge.to);
  if (exhausted !== flow.entries.stop) return enter(tallied, exhausted);
  const why =
    taken < times
      ? 'The same findings came back twice in a row, so more attempts are unlikely to help.'
      : `No ${counter} are left.`;
  return stopped(flow, tallied, `${why} ${reason}`);
}

/** Null for a failed command, whose output says too little about whether the fault is still the same. */
function signatureOf(findings: Finding[]): string | null {
  if (findings.length === 0 || findings.some(({ output }) => output !== undefined)) return null;
  const decisive = findings.some(isBlocking) ? findings.filter(isBlocking) : findings;
  return digest(decisive.map(({ source, file, text }) => `${source} ${file ?? ''} ${text}`).toSorted());
}
