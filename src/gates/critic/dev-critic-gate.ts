import * as z from 'zod';
import type { Agents } from '../../agents/agent-call.ts';
import { countOf } from '../../basics/markdown.ts';
import { Finding, Severity } from '../../run/finding.ts';
import { NO_SPEND } from '../../run/spend.ts';
import { failed, needsPerson, notRun, passed, type Gate } from '../gate.ts';
import { rulesAt } from './dev-critic-checklists.ts';
import { devCriticApplies, runDevCritic } from './dev-critic.ts';
import { askerFor, materialFor } from './judges.ts';

/** `open` holds what round 1 failed on; it is null once there is to be no further round. */
const Progress = z.object({ open: z.array(Finding).nullable() });

/** An early review against a checklist, of at most two rounds. It uses no attempt. */
export const devCriticGate: Gate = async (change, tools) => {
  const { config, log, agents } = tools;
  const { clock } = agents;
  if (!config.devCritic.enabled) return notRun('The dev critic is not enabled.');
  if (!devCriticApplies(config.devCritic, change.diff.changes))
    return notRun('The change is outside its `minLines` and `paths`.');
  const name = `dev-critic-r${change.past.round}.json`;
  const stored = await tools.artefact(name);
  const previous = stored === null ? null : Progress.parse(JSON.parse(stored)).open;
  if (stored !== null && previous === null)
    return notRun('The dev critic finished its rounds of review on earlier commits.');

  const { repository, base, head } = change;
  const input = {
    material: await materialFor(change, tools),
    repositoryFiles: await repository.paths(head),
    rules: await rulesAt(repository, base),
    previous,
  };
  const startedAt = clock.now();
  const tokensBefore = await tokensSpent(agents);
  const asked = await runDevCritic(input, tools.playbook, askerFor(change, tools));
  if (asked.kind === 'broken') return needsPerson(asked.reason);

  const { pass, iteration, gates, findings, escalate } = asked.result;
  const counts = Object.fromEntries(
    Severity.options.map((level) => [level, findings.filter(({ severity }) => severity === level).length]),
  );
  const failedGates = Object.keys(gates).filter((gate) => !gates[gate]);
  const tokens = (await tokensSpent(agents)) - tokensBefore;
  log.info(
    {
      ticket: change.ticket.key,
      iteration,
      pass,
      failedGates,
      counts,
      durationMs: clock.now() - startedAt,
      tokens,
    },
    'dev_critic.call',
  );

  const weighty = findings.filter(({ severity }) => severity !== 'suggestion');
  const goesBack = !pass && previous === null && escalate === null;
  const outputs = {
    artefacts: [{ name, text: JSON.stringify({ open: goesBack ? weighty : null }) }],
    found: {
      notes: [
        ...change.found.notes.filter(({ source }) => source !== 'devCritic'),
        ...(goesBack ? [] : weighty),
      ],
    },
  };
  const reason = `The dev critic has ${countOf(weighty.length, 'finding')} in round ${iteration}.`;
  if (goesBack) return { ...outputs, ...failed(reason, findings, 'answer') };
  if (escalate !== null)
    return { ...outputs, ...failed(`The dev critic asks for a person: ${escalate}`, weighty, 'person') };
  if (pass) return { ...outputs, ...passed(`It passed in round ${iteration}.`) };
  if (config.devCritic.onFailure !== 'continue') return { ...outputs, ...failed(reason, weighty, 'person') };
  const trail = `${reason} They go to the critic.`;
  return { ...outputs, ...failed(trail, [], 'continue'), trail };
};

async function tokensSpent({ journal }: Agents): Promise<number> {
  const { inputTokens, outputTokens } = (await journal.spendByRole()).devCritic ?? NO_SPEND;
  return inputTokens + outputTokens;
}
