import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Monitor } from '../app/monitor.ts';
import type { Dashboard } from './dashboard.ts';

const POLL_SECONDS = [0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60];
const STAGE_SECONDS = [1, 5, 15, 60, 180, 600, 1800, 3600];
const PLACES = ['needs_person', 'working', 'queued', 'resting'] as const;

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

/** Counts from now on. No label holds a ticket's key or anyone's text, so the number of series stays bounded. */
export function metricsOf(monitor: Monitor): (dashboard: Dashboard) => Promise<string> {
  const registry = new Registry();
  const series = (
    name: string,
    help: string,
    labelNames: string[],
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } => ({
    name: `lanekeeper_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const counter = (name: string, help: string, ...labels: string[]): Counter =>
    new Counter(series(`${name}_total`, help, labels));
  const gauge = (name: string, help: string, ...labels: string[]): Gauge =>
    new Gauge(series(name, help, labels));
  const seconds = (name: string, help: string, buckets: number[], ...labels: string[]): Histogram =>
    new Histogram({ ...series(`${name}_duration_seconds`, help, labels), buckets });

  const polls = counter('polls', 'Polls of the tracker', 'result');
  const pollTime = seconds('poll', 'How long a poll takes', POLL_SECONDS);
  const stages = counter('stages', 'Stages run, by how they ended', 'stage', 'outcome');
  const stageTime = seconds('stage', 'How long a stage works, without its waits', STAGE_SECONDS, 'stage');
  const verdicts = counter('verdicts', 'Verdicts of the critic and the panel', 'reviewer', 'verdict');
  const calls = counter('agent_calls', 'Agent calls, by how they ended', 'role', 'result');
  const tokens = counter('tokens', 'Tokens that agents reported', 'role', 'direction');
  const usd = counter('spend_dollars', 'Dollars that agents reported', 'role');
  const faults = counter('service_errors', 'Calls to a service that failed', 'service', 'kind');
  for (const result of ['ok', 'failed']) polls.inc({ result }, 0);

  monitor
    .on('poll', ({ result, durationMs }) => {
      polls.inc({ result });
      pollTime.observe(durationMs / 1000);
    })
    .on('step', ({ stage, outcome, durationMs }) => {
      stages.inc({ stage, outcome });
      stageTime.observe({ stage }, durationMs / 1000);
    })
    .on('verdict', ({ reviewer, verdict }) => verdicts.inc({ reviewer, verdict }))
    .on('call', (role, { kind, usage }) => {
      // A counter throws at a negative amount, and these are an agent's word.
      const amount = (reported: number | null): number => Math.max(reported ?? 0, 0);
      calls.inc({ role, result: kind });
      tokens.inc({ role, direction: 'input' }, amount(usage.inputTokens));
      tokens.inc({ role, direction: 'output' }, amount(usage.outputTokens));
      usd.inc({ role }, amount(usage.usd));
    })
    .on('fault', ({ service, kind }) => faults.inc({ service, kind }));

  const lastPoll = gauge('last_poll_success_timestamp_seconds', 'When a poll last succeeded; 0 if none has');
  const queue = gauge('queue_tickets', 'Unfinished tickets, by where they stand', 'state');
  const agents = gauge('agents_running', 'Agents at work');
  const slots = gauge('slots', 'Tickets that can be worked on at once');
  const paused = gauge('paused', '1 while no work is taken');
  const today = gauge('day_spend_dollars', 'Dollars reported since midnight UTC');
  const ceiling = gauge('day_ceiling_dollars', 'Dollars that a day may spend');

  return (dashboard) => {
    const lists = { ...dashboard, needs_person: dashboard.needsPerson };
    for (const state of PLACES) queue.set({ state }, lists[state].length);
    lastPoll.set((monitor.polls.succeededAt ?? 0) / 1000);
    agents.set(monitor.agents.size);
    slots.set(dashboard.slots);
    paused.set(Number(dashboard.paused));
    today.set(dashboard.today.usd);
    ceiling.set(dashboard.today.ceilingUsd);
    return registry.metrics();
  };
}
