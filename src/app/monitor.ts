import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { messageOf, ServiceError } from '../basics/errors.ts';
import type { AgentResult, OnOutput } from '../ports/agent.ts';
import type { Clock } from '../ports/clock.ts';
import type { Shell } from '../ports/shell.ts';
import type { Steps } from '../ports/steps.ts';
import type { Tracker } from '../ports/tracker.ts';
import { roleWords } from '../reports/step-words.ts';
import type { ReviewEntry } from '../run/parts/history.ts';
import { outcomeShown, type OutcomeShown } from '../run/step-result.ts';
import type { Services } from '../steps/support/context.ts';
import { Activities } from './activities.ts';

/** Enough for all that an agent prints between two refreshes of the page. */
const KEPT_OUTPUT_CHARS = 200_000;

const AT_WORK: Record<string, string> = { planner: 'planning', writer: 'writing', critic: 'reviewing' };

interface Observations {
  poll: [{ result: 'ok' | 'failed'; durationMs: number }];
  step: [{ stage: string; outcome: OutcomeShown; durationMs: number }];
  verdict: [ReviewEntry];
  call: [role: string, AgentResult];
  fault: [Pick<ServiceError, 'service' | 'kind'>];
}

export interface Polls {
  startedAt: number;
  succeededAt: number | null;
  /** Why the last one failed, if it did. */
  failure: string | null;
}

export interface RunningAgent {
  id: string;
  key: string;
  role: string;
  startedAt: number;
  /** The end of what it has printed, not yet redacted. */
  output: string;
  isCut: boolean;
  /** How many lines came before `output`. */
  droppedLines: number;
}

/** Watches the daemon's work by wrapping its parts. It outlives a change of config. */
export class Monitor extends EventEmitter<Observations> {
  readonly polls: Polls;
  readonly agents = new Set<RunningAgent>();
  readonly activities: Activities;
  readonly #clock: Clock;
  /** One fault can pass through several wrappers on its way up. */
  readonly #counted = new WeakSet<ServiceError>();

  constructor(clock: Clock, stateDir: string) {
    super();
    this.activities = new Activities(stateDir);
    this.#clock = clock;
    this.polls = { startedAt: clock.now(), succeededAt: null, failure: null };
  }

  /** The same adapter, with every method's `ServiceError`s reported. */
  countingFaults<T extends object>(adapter: T): T {
    return new Proxy(adapter, {
      get: (target, name) => {
        const member: unknown = Reflect.get(target, name);
        if (typeof member !== 'function') return member;
        return (...args: unknown[]): unknown => {
          const result: unknown = Reflect.apply(member, target, args);
          if (result instanceof Promise) result.catch((error: unknown) => this.#count(error));
          return result;
        };
      },
    });
  }

  tracker(tracker: Tracker): Tracker {
    const search: Tracker['search'] = (...asked) => this.#poll(tracker.search(...asked));
    return new Proxy(this.countingFaults(tracker), {
      get: (target, name): unknown => (name === 'search' ? search : Reflect.get(target, name)),
    });
  }

  steps(steps: Steps): Steps {
    return this.countingFaults<Steps>({
      ...steps,
      run: async (name, input) => {
        const {
          position: { sideStep, stage },
          history: { reviews },
        } = input.run;
        const startedAt = this.#clock.now();
        const result = await steps.run(name, input);
        const durationMs = this.#clock.now() - startedAt;
        this.emit('step', { stage: sideStep ?? stage ?? name, outcome: outcomeShown(result), durationMs });
        for (const review of result.changes?.history?.reviews?.slice(reviews.length) ?? [])
          this.emit('verdict', review);
        return result;
      },
    });
  }

  services(services: Services): Services {
    return {
      ...services,
      shell: {
        ...services.shell,
        run: (request, signal) => {
          const run = (): ReturnType<Shell['run']> => services.shell.run(request, signal);
          return request.activity
            ? this.activities.during({ ...request.activity, since: this.#clock.now() }, run)
            : run();
        },
      },
      agent: (spec) => ({
        run: (request, signal) =>
          this.#call(request.ticketKey, request.role, (onOutput) =>
            services.agent(spec).run(request, signal, onOutput),
          ),
      }),
      judge: (job, signal) =>
        this.#call(job.request.ticketKey, job.brief.role, (onOutput) =>
          services.judge(job, signal, onOutput),
        ),
    };
  }

  async *#poll<T>(results: AsyncIterable<T>): AsyncGenerator<T> {
    const startedAt = this.#clock.now();
    let failure: string | null = 'It was cut short.';
    try {
      yield* results;
      failure = null;
      this.polls.succeededAt = this.#clock.now();
    } catch (error) {
      failure = messageOf(error);
      this.#count(error);
      throw error;
    } finally {
      this.polls.failure = failure;
      const durationMs = this.#clock.now() - startedAt;
      this.emit('poll', { result: failure === null ? 'ok' : 'failed', durationMs });
    }
  }

  async #call(
    key: string,
    role: string,
    call: (onOutput: OnOutput) => Promise<AgentResult>,
  ): Promise<AgentResult> {
    const agent = {
      id: randomUUID(),
      key,
      role,
      startedAt: this.#clock.now(),
      output: '',
      isCut: false,
      droppedLines: 0,
    };
    this.agents.add(agent);
    const onOutput: OnOutput = (text) => {
      const output = agent.output + text;
      agent.isCut ||= output.length > KEPT_OUTPUT_CHARS;
      agent.droppedLines += output.slice(0, -KEPT_OUTPUT_CHARS).split('\n').length - 1;
      agent.output = output.slice(-KEPT_OUTPUT_CHARS);
    };
    const what =
      AT_WORK[role] ?? (role.startsWith('reviewer:') ? 'reviewing' : `asking the ${roleWords(role)}`);
    const result = await this.activities
      .during({ key, what, since: agent.startedAt }, () => call(onOutput))
      .finally(() => this.agents.delete(agent));
    this.emit('call', role, result);
    return result;
  }

  #count(error: unknown): void {
    if (!(error instanceof ServiceError) || this.#counted.has(error)) return;
    this.#counted.add(error);
    this.emit('fault', error);
  }
}
