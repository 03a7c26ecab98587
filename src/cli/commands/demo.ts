import { readdir } from 'node:fs/promises';
import { devNull } from 'node:os';
import { basename, join } from 'node:path';
import { requireRecentGit } from '../../adapters/git/repositories.ts';
import { withInstance, type Instance } from '../../app/instance.ts';
import { ServiceError, UsageError } from '../../basics/errors.ts';
import { loadConfig } from '../../config/load.ts';
import { readYaml } from '../../config/yaml-file.ts';
import { Daemon } from '../../engine/daemon.ts';
import { Slots } from '../../engine/slots.ts';
import { endingOf } from '../demo/ending.ts';
import { createNarrator, type Narrator } from '../demo/narrator.ts';
import { perform } from '../demo/person.ts';
import { Scenario, surprisesIn, type Scene } from '../demo/scenario.ts';
import { emptyFolder, samplesIn, setStage, type Stage } from '../demo/stage.ts';
import { isInstalled, requireCodingCli } from '../init/coding-clis.ts';
import { definedVariables, EXIT, printable, type Terminal } from '../terminal.ts';

export async function demo(
  caller: Terminal,
  { flow, agent, dir }: { flow: string; agent?: string; dir?: string },
): Promise<number> {
  // The operator's signing keys and other git settings are for real work.
  const env = { ...definedVariables(caller.env), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const terminal = { ...caller, env };
  if (agent !== undefined) requireInstalled(agent, env);
  await requireRecentGit(env);

  const scenario = await scenarioOf(terminal, flow);
  const folder = await emptyFolder(terminal, dir);
  const narrator = createNarrator(terminal);
  narrator.say(`Lanekeeper demo, in ${folder}`, 'bold');
  narrator.say(
    agent === undefined
      ? 'The model is scripted. The engine, git, the test runs and the critic process are real.'
      : `${agent} plans, writes and grades, on your account. How the tickets end is up to it.`,
  );
  narrator.say('The demo also plays you, the person who files tickets and approves.');

  const stage = await setStage(terminal, folder, scenario, agent);
  const scenes = scenario.scenes.filter(({ scriptedOnly }) => agent === undefined || !scriptedOnly);
  const show = async (instance: Instance): Promise<number> => {
    const exitCode = await play(scenes, { stage, instance, narrator, scripted: agent === undefined });
    terminal.stdout.write(printable(endingOf(terminal, stage, await instance.engine.store.runs())));
    return exitCode;
  };
  return withInstance(terminal, await loadConfig(stage.configFile, env), show, narrator.log);
}

async function scenarioOf(terminal: Terminal, flow: string): Promise<Scenario> {
  const dir = join(samplesIn(terminal), 'scenarios');
  const flows = (await readdir(dir)).map((name) => basename(name, '.yaml'));
  const wanted = flow.toLowerCase();
  if (!flows.includes(wanted))
    throw new UsageError(`--flow takes one of ${flows.join(', ')}, not "${flow}".`);
  return readYaml(join(dir, `${wanted}.yaml`), Scenario);
}

function requireInstalled(agent: string, env: Record<string, string>): void {
  requireCodingCli(agent);
  if (isInstalled(agent, env)) return;
  const message = `${agent} is not on PATH. Install it and sign in, or leave out --agent to use the scripted model.`;
  throw new ServiceError('agent', 'permanent', message);
}

async function play(
  scenes: Scene[],
  {
    stage,
    instance,
    narrator,
    scripted,
  }: { stage: Stage; instance: Instance; narrator: Narrator; scripted: boolean },
): Promise<number> {
  const engine = { ...instance.engine, store: narrator.watching(instance.engine.store) };
  for (const [index, scene] of scenes.entries()) {
    narrator.say(`\n${index + 1}/${scenes.length}  ${scene.say}`, 'bold');
    for (const act of scene.acts) await perform(act, stage, instance);
    await new Daemon(engine, new Slots(engine.setup), { once: true }).run();
    engine.signal.throwIfAborted();

    const ticket = scene.read === undefined ? null : await instance.assembly().tracker.read(scene.read);
    const comment = ticket?.comments.at(-1)?.body;
    if (comment !== undefined)
      narrator.say(`\n  ${scene.read} says:\n${comment.replace(/^/gm, '  | ')}`, 'dim');

    const runs = await engine.store.runs();
    const problems = scripted
      ? await surprisesIn(scene, { ...stage, store: engine.store })
      : runs.flatMap(({ key, trouble }) => (trouble ? `${key}: ${trouble.reason}` : []));
    if (problems.length === 0) continue;
    narrator.say(`\nThe demo cannot go on.\n${problems.join('\n')}`, 'red');
    return scripted ? EXIT.failed : EXIT.unavailable;
  }
  return EXIT.ok;
}
