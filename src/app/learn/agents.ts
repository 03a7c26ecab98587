import { createAgent } from '../../adapters/agents/create-agent.ts';
import { runCritic } from '../../adapters/critic-process.ts';
import { answerSchemaOf } from '../../agents/answer.ts';
import { UsageError } from '../../basics/errors.ts';
import { agentFor } from '../../config/roles.ts';
import type { LearnedChange } from '../../knowledge/learned/change.ts';
import { areEnough, type Citation, type Lesson } from '../../learning/evidence.ts';
import { LearnerAnswer, learnerPrompt, lessonsFrom } from '../../learning/learner.ts';
import { replayGuard, replayLine, type Replay } from '../../learning/replay.ts';
import { redactResult } from '../../redaction/redact-result.ts';
import type { Configured } from '../configured.ts';
import { hostFor } from '../host.ts';
import { playbooksFor } from '../services.ts';
import { loneCall } from './lone-call.ts';

export async function replayOne(configured: Configured, change: LearnedChange): Promise<Replay> {
  const { loaded, installation, log, signal } = configured;
  const { config } = loaded;
  const { id, forbids, case: golden } = change;
  if (!golden) throw new UsageError(`${id} is advice that applied itself, and has no golden case.`);
  if (forbids) return replayGuard(forbids, golden);
  const lane = config.lanes[change.lane];
  if (!lane) throw new UsageError(`${id} belongs to the lane "${change.lane}", which is not in the config.`);
  const { fallback: _fallback, ...spec } = agentFor(config, lane, 'critic');
  const playbook = (await playbooksFor(loaded, installation))(change.lane);
  const where = { host: await hostFor(loaded, installation, log), config, spec, ticketKey: golden.run };
  const outcome = await loneCall(where, (host, request) =>
    replayLine(change, golden, playbook, (brief) =>
      runCritic(host, installation.criticEntry, { agent: spec, brief, request }, signal),
    ),
  );
  return { ...outcome, detail: configured.redact(outcome.detail) };
}

/** Only a learner that the config names is asked, so that this command costs nothing by default. */
export async function askLearner(
  { loaded, installation, log, redact, signal }: Configured,
  lane: string,
  faults: Citation[],
): Promise<{ lessons: Lesson[]; declined: string[] }> {
  const { config } = loaded;
  const spec = config.lanes[lane]?.agents.learner ?? config.agents.learner;
  if (!spec || !areEnough(faults)) return { lessons: [], declined: [] };
  const question = {
    role: 'learner',
    prompt: learnerPrompt(faults),
    answerSchema: answerSchemaOf(LearnerAnswer),
  };
  const result = await loneCall(
    { host: await hostFor(loaded, installation, log), config, spec, ticketKey: '' },
    (host, request) => createAgent(spec, host).run({ ...request, ...question }, signal),
  );
  signal.throwIfAborted();
  return lessonsFrom(redactResult(result, redact), faults);
}
