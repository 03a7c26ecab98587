import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { isParallel } from './outcome.ts';
import { play } from './play.ts';
import { KEY } from './scenarios.ts';

const kindOf = (write) => write.split(' ', 1)[0];
const ofKind = (writes, kind) => writes.filter((write) => kindOf(write) === kind);

function parallelCalls(world) {
  const roles = world
    .calls()
    .filter(isParallel)
    .map(({ role }) => role);
  const race = roles.filter((role) => role === 'writer').length;
  return { race, panel: roles.length - race };
}

/**
 * The run that all others must equal, and the source of the points. It has no timed polls: one that falls in the
 * middle of a look sees our own edits and asks for another look, whose claim is a point that a quicker run never reaches.
 */
export async function undisturbed(scenario) {
  const { world, writes, outcome, mails } = await play(scenario, { config: { pollInterval: '1h' } });
  expect(new Set(writes.map(kindOf))).toEqual(new Set(scenario.writes));
  // The servers' own counts show that no write got past the preload.
  expect(ofKind(writes, 'http')).toHaveLength(world.writes().length);
  expect(ofKind(writes, 'mail')).toHaveLength(mails.length);
  const outside = writes.filter((write) => kindOf(write) !== 'store');
  const points = writes.flatMap((write) => [`before ${write}`, `after ${write}`]);
  return { scenario, writes, outside, points, outcome, mails, parallel: parallelCalls(world) };
}

export function sample(points, count, seed) {
  const [chosen] = fc.sample(fc.subarray(points, { minLength: count, maxLength: count }), {
    seed,
    numRuns: 1,
  });
  return chosen;
}

/** A restart can lead round a point, so fresh tickets follow one another until every point has had its kill. */
async function killAtEach(points, playOne) {
  let tickets = 0;
  for (let left = points; left.length > 0; tickets++) {
    const kills = await playOne(left);
    expect(kills, `These points were never reached:\n${left.join('\n')}`).not.toEqual([]);
    left = left.filter((point) => !kills.includes(point));
  }
  return tickets;
}

/** Kills the daemon at each point. Gives the number of tickets that it took. */
export function sweepCrashes(reference, points, { prepare } = {}) {
  return killAtEach(points, async (targets) => {
    const { world, outcome, kills, mails } = await play(reference.scenario, { targets, prepare });
    expect(outcome, `The outcome differs after kills up to "${kills.at(-1)}"`).toEqual(reference.outcome);
    expect([...new Set(mails)]).toEqual(reference.mails);
    // Mail has no marker to look for, so it repeats when the daemon dies between sending it and noting that.
    expect(mails.length - reference.mails.length).toBeLessThanOrEqual(mailRepeatsAllowed(reference, kills));
    // A kill at one agent's write cuts short those beside it, which are called again. That one never is.
    for (const [stage, calls] of Object.entries(parallelCalls(world))) {
      const width = reference.parallel[stage];
      const cutShort =
        kills.filter((point) => point.includes(` at ${stage} `)).length * Math.max(width - 1, 0);
      expect(calls, `Calls in the ${stage}`).toBeLessThanOrEqual(width + cutShort);
    }
    return kills;
  });
}

function mailRepeatsAllowed({ writes }, kills) {
  const gaps = writes.flatMap((write, index) =>
    kindOf(write) === 'mail' ? [`after ${write}`, `before ${writes[index + 1]}`] : [],
  );
  return gaps.filter((point) => kills.includes(point)).length;
}

/** Every outside write takes effect and gets no answer, the first time that it is made. */
export async function sweepLostReplies(reference) {
  const lost = [];
  let lostPushes;
  const { outcome, mails } = await play(reference.scenario, {
    prepare(world, mailbox) {
      const loseReply = async ({ method, path, body }, proceed) => {
        const write = JSON.stringify([method, path, body]);
        if (method === 'GET' || path.includes('/search') || write === lost.at(-1)) return undefined;
        lost.push(write);
        await proceed();
        return 'drop';
      };
      world.jira.intercept(loseReply);
      world.forge.intercept(loseReply);
      lostPushes = losePushReplies(world);
      mailbox.losesNextReply = true;
    },
  });
  expect(outcome).toEqual(reference.outcome);
  expect(mails).toEqual(reference.mails.flatMap((subject) => [subject, subject]));
  expect(lost.length).toBeGreaterThanOrEqual(ofKind(reference.writes, 'http').length);
  expect(lostPushes()).toBe(ofKind(reference.writes, 'push').length);
}

/** Puts a git on PATH whose pushes arrive, and then report a broken connection. Returns a counter of them. */
function losePushReplies(world) {
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const [bin, log] = [join(world.dir, 'bin'), join(world.dir, 'lost-pushes')];
  const script = `#!/bin/sh
case " $* " in *" push "*) ;; *) exec '${git}' "$@" ;; esac
'${git}' "$@" >/dev/null 2>&1
echo >>'${log}'
echo 'fatal: the remote end hung up unexpectedly' >&2
exit 128
`;
  mkdirSync(bin);
  writeFileSync(join(bin, 'git'), script, { mode: 0o755 });
  world.env.PATH = bin + delimiter + world.env.PATH;
  return () => (existsSync(log) ? readFileSync(log, 'utf8').length : 0);
}

/**
 * Kills the daemon after each of these outside writes, and deletes its state folder. With the folder gone, the moment
 * before one write looks the same as the moment after the last.
 */
export function sweepStateLoss(reference, writes) {
  const points = writes.map((write) => `after ${write}`);
  return killAtEach(points, async (targets) => {
    const recorded = [];
    const {
      outcome,
      kills,
      writes: made,
    } = await play(reference.scenario, {
      targets,
      afterKill(world) {
        recorded.push(world.jira.property(KEY)?.spend.usd ?? 0);
        world.loseState();
      },
    });
    const story = `The state was lost:\n${kills.join('\n')}\n`;
    const isRedone = reference.scenario.world.config?.flow === 'factory' ? isOfUnreleasedWork : isOfAReview;
    const expected = lasting(reference.outcome, isRedone);
    // A run that has decided to stop redoes nothing, so work that it had not yet pushed goes with the folder.
    if (kills.some((point) => point.includes(' at escalate ')) && ofKind(made, 'push').length === 0)
      expected.branches = expected.branches.filter(({ name }) => name !== `lanekeeper/${KEY}`);
    expect(lasting(outcome, isRedone), story).toEqual(expected);
    for (const all of [outcome.comments, outcome.attachments.map(({ name }) => name)]) {
      const posts = all.filter((text) => !isOfTheStop(text));
      expect(posts, story).toEqual([...new Set(posts)]);
    }
    const spent = [...recorded, outcome.spend.stored.usd];
    expect(spent, story).toEqual(spent.toSorted((a, b) => a - b));
    expect(outcome.spend.onTicket, story).toEqual(outcome.spend.stored);
    return kills;
  });
}

const isOfAReview = (text) => /-\d+-(review|panel)-/.test(text);
/** Each build that is redone is another commit, which is shown and approved in its turn. */
const isOfTheStop = (text) => /^@agent approve|-HASH\.diff$|Commit HASH is built/.test(text);
/** Nobody has approved the factory's plan, so it is redone like the rest, and a new fix gets a new retrospective. */
const isOfUnreleasedWork = (text) =>
  isOfAReview(text) || isOfTheStop(text) || new RegExp(`${KEY}-(plan-|retrospective-v)`).test(text);

/** What does not depend on whether unpublished work was redone, and so reviewed again. */
function lasting(
  { statuses, branches, pullRequests, stage, plan, counters, attachments, comments, parts },
  isRedone,
) {
  const headlines = (texts) => texts.map((text) => text.split('\n', 1)[0]).filter((line) => !isRedone(line));
  return {
    status: statuses.at(-1),
    branches,
    pullRequests,
    stage,
    plan: isRedone(plan) ? null : plan,
    counters,
    attachments: attachments.map(({ name }) => name).filter((name) => !isRedone(name)),
    comments: headlines(comments),
    parts: parts.map((part) => ({ ...part, comments: headlines(part.comments) })),
  };
}
