import { honestFiles, nameOf, planFor, rejecting, TEN_OUT_OF_TEN } from '../support/world/agents.ts';
import { FACTORY_ROLES, routed, strategyIn } from '../support/world/factory.ts';
import { ATTENTIVE, repliesTo } from '../support/world/reviewing.ts';
import { splitting, STORY } from '../support/world/splitting.ts';

export const KEY = 'PAY-7';

const LINE = { file: 'src/pay7.js', line: 2 };

const priced = (answer, usd) => ({ ...answer, usage: { inputTokens: 100, outputTokens: 10, usd } });

/** They answer from what they are shown, never from how often they were called, so that redone work is the same work. */
function agentsPassingAt(goodAttempt) {
  return {
    planner: ({ key }) => priced(planFor(key), 0.125),
    writer({ key, prompt, write }) {
      write(honestFiles(key, Number(/attempt (\d+) of/i.exec(prompt)?.[1] ?? 1)));
      return priced({}, 0.5);
    },
    critic({ key, read }) {
      const file = `src/${nameOf(key)}.js`;
      const attempt = Number(/Attempt (\d+)/.exec(read(file))[1]);
      const fault = rejecting(`Fault number ${attempt} is not handled.`, file);
      return priced(attempt >= goodAttempt ? TEN_OUT_OF_TEN : fault, 0.25);
    },
  };
}

/** It prefers the fix that a lone writer makes when the race has been lost with the state folder. */
const hotfixArbiter = ({ prompt }) => ({
  winner: /name="fix (\w)">(?:(?!<\/data)[^])*Attempt guard/.exec(prompt)[1],
  reason: 'It guards against the whole class.',
});

function factoryFor(route, writer) {
  const roles = Object.entries({
    ...FACTORY_ROLES,
    router: route,
    hotfixArbiter,
    critic: TEN_OUT_OF_TEN,
  }).map(([role, script]) => [
    role,
    (call) => priced(typeof script === 'function' ? script(call) : script, 0.125),
  ]);
  return {
    ...Object.fromEntries(roles),
    writer: (call) => (call.write(writer(call)), priced({}, 0.5)),
    // One ticket loses its state a dozen times, and pays for each rebuild.
    config: { flow: 'factory', limits: { ticketUsd: 100, dayUsd: 100 } },
  };
}

/** They leave a finding, fix what is asked for in a second file, and answer a question. */
const CONVERSING = {
  planner: agentsPassingAt(1).planner,
  writer({ key, prompt, write }) {
    write({
      ...honestFiles(key),
      ...(prompt.includes('Say so in the README') && { 'README.md': '# Refunds\n' }),
    });
    return priced({ replies: repliesTo(prompt) }, 0.5);
  },
  critic: (call) =>
    priced(
      {
        ...ATTENTIVE.critic(call),
        findings: [
          {
            severity: 'suggestion',
            dimension: 'readability',
            ...LINE,
            line: 1,
            text: 'The comment says nothing.',
          },
        ],
      },
      0.25,
    ),
  lane: { pullRequest: { labels: ['bot'], reviewers: ['lead'] } },
  // One ticket loses its state a dozen times, and pays for each rebuild.
  config: { limits: { ticketUsd: 100, dayUsd: 100 } },
};

const inReview = (act) => ({ act: ({ forge }) => act(forge), restsIn: 'Code Review' });
const file = { act: (world) => world.file(KEY), restsIn: 'In Planning' };
const approve = (restsIn) => ({ act: (world) => world.jira.move(KEY, 'Plan Approved'), restsIn });
const fileInFactory = { ...file, restsIn: 'Code Review' };
/** Work that was lost with the state folder is built again, and so has to be approved again. */
const release = (act) => ({
  act,
  restsIn: 'Code Review',
  until: (world) => world.forge.pullRequests.length > 0,
});
const releaseByComment = release((world) => world.jira.comment(KEY, '@agent approve'));
const merge = { act: (world) => world.forge.merge(1), restsIn: 'Done' };

/**
 * `world` goes to `createWorld`. In each of `acts` a person does something, and the daemon works until the ticket
 * rests in that status; with `until`, they do it again until that holds.
 * `writes` are the kinds of write that the path must be seen to make.
 */
export const SCENARIOS = {
  passing: {
    world: agentsPassingAt(1),
    acts: [file, approve('Code Review'), merge],
    writes: ['store', 'http', 'push'],
  },
  repaired: {
    world: agentsPassingAt(2),
    acts: [file, approve('Code Review')],
    writes: ['store', 'http', 'push'],
  },
  conversation: {
    world: CONVERSING,
    acts: [
      file,
      approve('Code Review'),
      inReview((forge) => forge.remark(1, { comments: [{ ...LINE, text: 'Say so in the README.' }] })),
      inReview((forge) => forge.requestChanges(1, { body: 'Nearly there.' })),
      inReview((forge) => forge.remark(1, { comments: [{ ...LINE, text: '@agent Why?' }] })),
    ],
    writes: ['store', 'http', 'push'],
  },
  escalated: {
    world: { ...agentsPassingAt(Infinity), config: { limits: { attempts: 2 } } },
    acts: [file, approve('Escalated')],
    writes: ['store', 'http', 'push', 'mail'],
  },
  split: {
    world: {
      ...agentsPassingAt(1),
      planner: (call) => priced(splitting(undefined, KEY)(call), 0.125),
      repositories: ['ui'],
      // One ticket at a time and no timed polls, so that the three take their turns in the same order in every run.
      config: { concurrency: 1, pollInterval: '1h', limits: { ticketUsd: 100, dayUsd: 100 } },
    },
    acts: [
      { act: (world) => world.file(KEY, STORY), restsIn: 'In Planning' },
      approve('In Development'),
      { act: (world) => world.jira.comment(KEY, '@agent approve all'), restsIn: 'In Development' },
      { ...merge, restsIn: 'In Development' },
      { act: (world) => world.forge.merge(2), restsIn: 'Done' },
    ],
    writes: ['store', 'http', 'push'],
  },
  feature: {
    world: factoryFor(routed('feature', { depth: 'standard' }), ({ key }) => honestFiles(key)),
    acts: [fileInFactory, releaseByComment, merge],
    writes: ['store', 'http', 'push'],
  },
  chore: {
    world: factoryFor(routed('chore'), ({ key }) => ({ [`src/${nameOf(key)}.js`]: 'exports.limit = 0;\n' })),
    acts: [fileInFactory, release(approve().act)],
    writes: ['store', 'http', 'push'],
  },
  hotfix: {
    world: factoryFor(routed('hotfix'), ({ key, prompt }) => honestFiles(key, strategyIn(prompt))),
    acts: [fileInFactory, releaseByComment],
    writes: ['store', 'http', 'push'],
  },
};

export const PLANNING_ONLY = { world: agentsPassingAt(1), acts: [file], writes: ['store', 'http'] };
