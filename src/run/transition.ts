import { digest } from '../basics/digest.ts';
import { isBlocking, type Finding } from './finding.ts';
import { enter, stageOf, stopped, type Flow } from './flow.ts';
import { withComment, withTrail, type Run } from './run.ts';
import { WORK_LOST, type Outcome, type StepResult } from './step-result.ts';

type Rejection = Extract<Outcome, { kind: 'rejected' }>;

/** The run after one step. */
export function transition(flow: Flow, before: Run, result: StepResult): Run {
  const changed: Run = {
    ...before,
    ...result.changes,
    trouble: null,
    outbox: [...before.outbox, ...(result.deliveries ?? [])],
  };
  const run = result.trail === undefined ? changed : withTrail(changed, result.trail);
  if (before.errand !== null) return counted(afterSideStep(run, result));

  const stage = stageOf(flow, run.stage ?? '');
  switch (result.kind) {
    case 'passed': {
      const next = stage.exits?.[result.exit ?? ''] ?? stage.next;
      return counted(next === null ? { ...run, state: 'finished', wait: null } : enter(run, next));
    }
    case 'waiting': {
      const wait = { reason: result.reason, seen: result.seen ?? null, tickets: result.tickets ?? [] };
      return { ...run, state: 'waiting', wait };
    }
    case 'blocked':
      return counted(stopped(flow, run, result.reason));
    case 'rejected':
      if (result.cause !== WORK_LOST) return counted(afterRejection(flow, run, result));
      return counted(enter(withTrail(run, result.reason), stage.recoverAt ?? run.stage ?? ''));
  }
}

function counted(run: Run): Run {
  return { ...run, sequence: run.sequence + 1 };
}

function afterSideStep(run: Run, outcome: Outcome): Run {
  const done = { ...run, errand: null };
  if (outcome.kind !== 'blocked') return done;
  const body = `**That could not be done.** ${outcome.reason}`;
  return withComment(done, `errand-${run.sequence}`, body);
}

function afterRejection(flow: Flow, before: Run, rejection: Rejection): Run {
  const edge = stageOf(flow, before.stage ?? '').rejected?.[rejection.cause];
  const signature = signatureOf(rejection.findings);
  const run = withTrail(
    rejection.findings.length === 0
      ? before
      : {
          ...before,
          needsWriter: true,
          findings: rejection.findings,
          lastRejection: { tree: rejection.tree ?? null, findings: signature },
        },
    rejection.reason,
  );
  if (!edge) return stopped(flow, run, rejection.reason);
  if (edge.bound === 'person') return enter(edge.grantsAttempts ? { ...run, counters: {} } : run, edge.to);

  const { counter, times, exhausted } = edge.bound;
  const taken = run.counters[counter] ?? 0;
  const tallied = { ...run, counters: { ...run.counters, [counter]: taken + 1 } };
  const isStuck = signature !== null && signature === before.lastRejection?.findings;
  if (taken < times && !isStuck) return enter(tallied, edge.to);
  if (exhausted !== flow.entries.stop) return enter(tallied, exhausted);
  const why =
    taken < times
      ? 'The same findings came back twice running, so more attempts are unlikely to help.'
      : `No ${counter} are left.`;
  return stopped(flow, tallied, `${why} ${rejection.reason}`);
}

/** Null for a failed command, whose output says too little about whether the fault is still the same. */
function signatureOf(findings: Finding[]): string | null {
  if (findings.length === 0 || findings.some(({ output }) => output !== undefined)) return null;
  const decisive = findings.some(isBlocking) ? findings.filter(isBlocking) : findings;
  return digest(decisive.map(({ source, file, text }) => `${source} ${file ?? ''} ${text}`).toSorted());
}
