import { overriding } from '../basics/overriding.ts';
import type { Services } from '../steps/support/context.ts';
import type { Assembly } from './assembly.ts';

/** These services make the folders that they need, and so would bring back a state folder that was deleted. */
export function requiringStateDir(assembly: Assembly, requireStateDir: () => void): Assembly {
  const checked =
    <Args extends unknown[], Result>(write: (...args: Args) => Promise<Result>) =>
    async (...args: Args): Promise<Result> => {
      requireStateDir();
      return write(...args);
    };
  const { receipts, shell, bases, agent, judge, keepPatch } = assembly.services;
  const services: Services = {
    ...assembly.services,
    receipts: { ...receipts, keep: checked(receipts.keep.bind(receipts)) },
    shell: { ...shell, run: checked(shell.run.bind(shell)) },
    bases: { ...bases, write: checked(bases.write.bind(bases)) },
    agent: (spec) => ({ run: checked((...args) => agent(spec).run(...args)) }),
    judge: checked(judge),
    keepPatch: checked(keepPatch),
  };
  const setup = assembly.setupOver(services);
  // The local tracker makes its folder even to read.
  const tracker = overriding(setup.tracker, {
    read: checked(setup.tracker.read.bind(setup.tracker)),
    async *search(withinMs) {
      requireStateDir();
      yield* setup.tracker.search(withinMs);
    },
  });
  return { ...assembly, services, setup: { ...setup, tracker } };
}
