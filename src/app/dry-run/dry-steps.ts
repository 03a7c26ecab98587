import { overriding } from '../../basics/overriding.ts';
import { stepNamed, stepsOver } from '../../flows/catalogue.ts';
import type { Repository } from '../../ports/repository.ts';
import type { Steps } from '../../ports/steps.ts';
import type { Services } from '../../steps/support/context.ts';
import { WouldWork } from './forecast.ts';

function wouldWork(): never {
  throw new WouldWork('This is a dry run.');
}

/** The real steps, as far as they only read. Where one would go further, it throws `WouldWork`. */
export function drySteps(services: Services): Steps {
  const steps = stepsOver({
    ...services,
    repositories: { open: async (...where) => onlyReading(await services.repositories.open(...where)) },
    forge: overriding(services.forge, {
      repository: (remote) =>
        overriding(services.forge.repository(remote), {
          ensureLineNotes: wouldWork,
          ensureReplies: wouldWork,
        }),
    }),
    shell: { placeOf: wouldWork, run: wouldWork },
    agent: wouldWork,
    judge: wouldWork,
    keepPatch: wouldWork,
  });
  return {
    ...steps,
    async run(name, input) {
      if ((await stepNamed(name)).onlyDecides) return steps.run(name, input);
      const { run, signal } = input;
      if (run.position.sideStep !== null || run.position.wait === null) return wouldWork();
      // A step that waits goes on waiting until what it watches changes.
      const { reason, seen, tickets } = run.position.wait;
      if (seen !== null && (await steps.watch(name, run, signal)).seen !== seen) return wouldWork();
      return { kind: 'waiting', reason, tickets, ...(seen !== null && { seen }) };
    },
  };
}

function onlyReading(repository: Repository): Repository {
  return new Proxy(repository, {
    get(target, name): unknown {
      const member: unknown = Reflect.get(target, name);
      if (typeof member !== 'function') return member;
      return name === 'peek' || name === 'has' ? member.bind(target) : wouldWork;
    },
  });
}
