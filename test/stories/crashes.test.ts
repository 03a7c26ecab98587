// A seeded sample of the sweeps. `npm run sweep` tries every point of every path.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createWorld } from '../support/world/index.ts';
import { PLANNING_ONLY, SCENARIOS } from '../sweep/scenarios.ts';
import { sample, sweepCrashes, sweepLostReplies, sweepStateLoss, undisturbed } from '../sweep/sweeps.ts';

const SEED = 7;

let planned;
const planning = () => (planned ??= undisturbed(PLANNING_ONLY));

test('a ticket ends the same after kills and after the loss of the state folder', async () => {
  const reference = await undisturbed(SCENARIOS.passing);

  await sweepCrashes(reference, sample(reference.points, 3, SEED));
  await sweepStateLoss(reference, sample(reference.outside, 1, SEED));
}, 300_000);

test('planning ends the same when every reply is lost', async () => {
  await sweepLostReplies(await planning());
});

test('the sweep finds the same points when the work outlasts a poll', async () => {
  const { world } = PLANNING_ONLY;
  const planner = async (call) => (await sleep(1500), world.planner(call));

  const slow = await undisturbed({ ...PLANNING_ONLY, world: { ...world, planner } });

  expect(slow.points).toEqual((await planning()).points);
});

test('the sweep notices a write that is not safe to repeat', async () => {
  const reference = await planning();
  const afterCommenting = reference.points.filter((point) => /^after http POST \S+\/comment /.test(point));
  const withoutComments = (_key, value) => (value?.comments ? { ...value, comments: [], total: 0 } : value);
  const hideComments = (world) =>
    world.jira.intercept(async (_request, proceed) =>
      JSON.parse(JSON.stringify(await proceed(), withoutComments)),
    );

  const failure = await sweepCrashes(reference, afterCommenting, { prepare: hideComments }).catch(
    (error) => error,
  );

  const [comment] = reference.outcome.comments;
  expect(failure).toMatchObject({
    actual: { comments: [comment, comment] },
    expected: { comments: [comment] },
  });
});

test('a record edited to claim an approval builds nothing', async () => {
  const world = await createWorld();
  await world.plan('PAY-7');
  const record = world.jira.property('PAY-7');

  for (const stage of ['cut', 'implement', 'publish']) {
    world.jira.setProperty('PAY-7', {
      ...record,
      stage,
      needsWriter: true,
      approval: { id: '1', via: 'move' },
    });
    world.loseState();
    await world.settle();
  }

  expect(world.calls('writer')).toEqual([]);
  expect(world.origin.branches()).toEqual(['main']);
  expect(world.forge.pullRequests).toEqual([]);
  expect(world.said('PAY-7').join('\n')).toContain('nothing is built');
});
