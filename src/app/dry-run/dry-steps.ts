import { stepsOver } from '../../flows/catalogue.ts';
import type { Repository } from '../../ports/repository.ts';
import type { Steps } from '../../run/step-result.ts';
import type { Services } from '../../steps/support/context.ts';
import { WouldWork } from './forecast.ts';

/** These decide whether there is work, and have no effect but through their services. Any other step is work. */
const DECIDING = new Set([
  'validate',
  'plan',
  'awaitApproval',
  'checkApproval',
  'awaitBlockers',
  'awaitAnswer',
  'awaitPerson',
]);

function wouldWork(): never {
  throw new WouldWork('This is a dry run.');
}

/** The real steps, as far as they only read. Where one would go further, it throws `WouldWork`. */
export function drySteps(services: Services): Steps {
  const steps = stepsOver({
    ...services,
    repositories: { open: async (...where) => onlyLooking(await services.repositories.open(...where)) },
    shell: { run: wouldWork },
    agent: wouldWork,
    judge: wouldWork,
    keepPatch: wouldWork,
  });
  return {
    ...steps,
    async run(name, turn) {
      if (DECIDING.has(name)) return steps.run(name, turn);
      const { run, signal } = turn;
      if (run.errand !== null || run.wait === null) return wouldWork();
      // A step that waits goes on waiting until what it watches changes.
      const { reason, seen, tickets } = run.wait;
      if (seen !== null && (await steps.watch(name, run, signal)).seen !== seen) return wouldWork();
      return { kind: 'waiting', reason, tickets, ...(seen !== null && { seen }) };
    },
  };
}

function onlyLooking(repository: Repository): Repository {
  return new Proxy(repository, {
    get(target, name): unknown {
      const member: unknown = Reflect.get(target, name);
      if (typeof member !== 'function') return member;
      return name === 'peek' || name === 'has' ? member.bind(target) : wouldWork;
    },
  });
}
