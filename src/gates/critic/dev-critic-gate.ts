import { z } from 'zod';
import { countOf } from '../../basics/markdown.ts';
import { Finding, Severity } from '../../run/finding.ts';
import { NO_SPEND } from '../../run/spend.ts';
import { playbookIn, type Context } from '../../steps/support/context.ts';
import { goesOn, type Gate } from '../gate.ts';
import { devCriticApplies, runDevCritic } from './dev-critic.ts';
import { askerFor, materialFor } from './judges.ts';

/** `open` holds what round 1 failed on; it is null once there is to be no further round. */
const Progress = z.object({ open: z.array(Finding).nullable() });

/** An early look against a checklist, of at most two rounds. It uses no attempt. */
export const devCriticGate: Gate = {
  name: 'devCritic',
  kind: 'opinion',
  async judge(context, subject) {
    const { config, store, run, log, clock } = context;
    if (!config.devCritic.enabled) return goesOn('not run', 'The dev critic is not enabled.');
    if (!devCriticApplies(config.devCritic, subject.scope.changes))
      return goesOn('not run', 'The change is outside its `minLines` and `paths`.');
    const name = `dev-critic-r${run.round}.json`;
    const stored = await store.artefact(run.id, name);
    const previous = stored === null ? null : Progress.parse(JSON.parse(stored)).open;
    if (stored !== null && previous === null)
      return goesOn('not run', 'It has had its rounds, on earlier commits.');

    const { repository, base, head } = subject;
    const rulePaths = [...(await repository.files(base)).keys()].filter((path) =>
      /^rules\/[^/]+\.md$/.test(path),
    );
    const input = {
      material: await materialFor(context, subject),
      repositoryFiles: [...(await repository.files(head)).keys()],
      rules: await repository.read(base, rulePaths),
      previous,
    };
    const startedAt = clock.now();
    const tokensBefore = await tokensSpent(context);
    const asked = await runDevCritic(input, playbookIn(context), askerFor(context, subject));
    if (asked.kind === 'broken') return { kind: 'blocked', reason: asked.reason };

    const { pass, iteration, gates, findings, escalate } = asked.result;
    const counts = Object.fromEntries(
      Severity.options.map((level) => [level, findings.filter(({ severity }) => severity === level).length]),
    );
    const failedGates = Object.keys(gates).filter((gate) => !gates[gate]);
    const tokens = (await tokensSpent(context)) - tokensBefore;
    log.info(
      { ticket: run.key, iteration, pass, failedGates, counts, durationMs: clock.now() - startedAt, tokens },
      'dev_critic.call',
    );

    const weighty = findings.filter(({ severity }) => severity !== 'suggestion');
    const goesBack = !pass && previous === null && escalate === null;
    const effects = {
      artefacts: [{ name, text: JSON.stringify({ open: goesBack ? weighty : null }) }],
      changes: {
        notes: [...run.notes.filter(({ source }) => source !== 'devCritic'), ...(goesBack ? [] : weighty)],
      },
    };
    const reason = `The dev critic has ${countOf(weighty.length, 'finding')} in round ${iteration}.`;
    if (goesBack) return { ...effects, kind: 'rejected', cause: 'findings', reason, findings };
    const stopping = {
      ...effects,
      kind: 'blocked',
      changes: { ...effects.changes, findings: weighty },
    } as const;
    if (escalate !== null) return { ...stopping, reason: `The dev critic asks for a person: ${escalate}` };
    if (pass) return { ...effects, ...goesOn('passed', `It passed in round ${iteration}.`) };
    if (config.devCritic.onFailure === 'continue') {
      const trail = `${reason} They go to the critic.`;
      return { ...effects, ...goesOn('failed', trail), trail };
    }
    return { ...stopping, reason };
  },
};

async function tokensSpent({ store, run }: Context): Promise<number> {
  const { inputTokens, outputTokens } = (await store.spendByRole(run.id)).devCritic ?? NO_SPEND;
  return inputTokens + outputTokens;
}
