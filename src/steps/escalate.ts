import { digest } from '../basics/digest.ts';
import { messageOf, throwIfDiskFault } from '../basics/errors.ts';
import { paragraphs } from '../basics/markdown.ts';
import { fetchTips, isRewritten, mergeInto, type Tips } from '../branches/branches.ts';
import { mayPush, repositoryIn } from '../branches/context.ts';
import { diffOfWork } from '../branches/own-diff.ts';
import { droppedFromBase } from '../branches/rewritten-base.ts';
import { findingsByAuthor } from '../gates/guards/guards-gate.ts';
import { secretsIn } from '../gates/guards/secret-scan.ts';
import type { Repository } from '../ports/repository.ts';
import { redactedDiffOf, redactMessage } from '../redaction/redact-outside.ts';
import { escalationComment, findingsAttachment, type Handover } from '../reports/escalation.ts';
import type { Work } from '../run/parts/build.ts';
import type { Run } from '../run/run.ts';
import type { Effects } from '../run/step-result.ts';
import { tellReviewers } from './support/answering.ts';
import { changeIn } from './support/change.ts';
import { toolsIn, type Context, type Step } from './support/context.ts';

interface Manner {
  pushes: boolean;
  /** What this stop asks of a person, where the flow has a question of its own. */
  question?: (run: Run) => { marker: string; waysOut: string } | null;
}

type HandedOver = Effects<'build'> & { handover: Handover };

/** Hands the work and its story to a person. Whatever else fails, the comment is still made. */
export const escalate = ({ pushes, question }: Manner): Step<'build'> => ({
  async run(context) {
    const { run, ticket, log } = context;
    const { handover, ...effects } = await handOver(context, pushes).catch((error: unknown): HandedOver => {
      context.signal.throwIfAborted();
      throwIfDiskFault(error);
      log.warn({ ticket: run.key, reason: messageOf(error) }, 'work not handed over');
      return { handover: { kind: 'none' } };
    });
    const { stop, sequence } = run.position;
    await tellReviewers(
      context,
      `stop-${run.history.round}`,
      'It has stopped, and the ticket says why and how to go on.',
    ).catch((error: unknown) => {
      context.signal.throwIfAborted();
      log.warn({ ticket: run.key, reason: messageOf(error) }, 'reviewers not told of the stop');
    });
    const asked = question?.(run);
    const marker = asked && !stop?.askedFor ? asked.marker : `stop-${sequence}`;
    const body = escalationComment(run, handover, asked?.waysOut);
    const findings = findingsAttachment(run);
    const alert = {
      kind: 'alert',
      subject: `${ticket.key} needs you: ${ticket.summary}`,
      body: paragraphs(ticket.url, body),
    } as const;
    return {
      ...effects,
      kind: 'passed',
      trail: `Stopped: ${stop?.reason.split('\n', 1).join('') ?? ''}`,
      artefacts: [...(effects.artefacts ?? []), ...(findings ? [findings] : [])],
      deliveries: [
        ...(effects.deliveries ?? []),
        ...(findings ? [{ kind: 'attachment' as const, name: findings.name }] : []),
        { kind: 'comment', marker, body },
        ...(stop?.askedFor ? [] : [alert]),
      ],
    };
  },
});

async function handOver(context: Context, pushes: boolean): Promise<HandedOver> {
  const { run } = context;
  const { work } = run.build;
  if (work === null || run.position.stop?.askedFor) return { handover: { kind: 'none' } };
  const repository = await repositoryIn(context);
  if (!mayPush(context, repository))
    return asPatch(context, repository, work, 'nothing is pushed to this repository');
  if (!pushes)
    return asPatch(context, repository, work, 'this flow pushes nothing before a person approves it');
  try {
    const tips = await fetchTips(context, repository, work);
    const danger = await dangerIn(context, repository, work, tips);
    if (danger) return await withheld(context, repository, work, danger);
    return await push(context, repository, work, tips.work);
  } catch (error) {
    context.signal.throwIfAborted();
    throwIfDiskFault(error);
    const reason = redactMessage(messageOf(error), context.redact, run.keys);
    return asPatch(context, repository, work, `the push failed (${reason})`);
  }
}

async function dangerIn(
  context: Context,
  repository: Repository,
  work: Work,
  tips: Omit<Tips, 'pullRequest'>,
): Promise<string | null> {
  const dropped = await droppedFromBase(context, repository, { ...work, tip: work.head, base: tips.base });
  if (dropped.length > 0) return 'it holds commits that a force-push took off the base';
  if (tips.work !== null && (await isRewritten(repository, work, tips.work)))
    return `${work.branch} was force-pushed meanwhile`;
  const pushed = [work.baseTip, work.laneTip ?? work.baseTip, tips.work ?? work.baseTip];
  const unpushed = await repository.commits(work.head, pushed);
  if (unpushed.length === 0) return null;
  if ((await secretsIn(toolsIn(context), { repository, ticket: context.run }, unpushed)).length > 0)
    return 'it holds a secret';
  const { writers } = await findingsByAuthor(toolsIn(context), await changeIn(context));
  return writers.some(({ source }) => source === 'protected')
    ? 'it edits a protected file, which could take effect on the remote'
    : null;
}

async function push(
  context: Context,
  repository: Repository,
  work: Work,
  theirs: string | null,
): Promise<HandedOver> {
  const joined =
    theirs === null
      ? { commit: work.head }
      : await mergeInto(context, repository, work.head, { commit: theirs, name: work.branch });
  if ('conflicts' in joined)
    return withheld(context, repository, work, `it conflicts with what is on ${work.branch}`);
  if (theirs === null && !(await diffOfWork(context, repository, work)))
    return { handover: { kind: 'none' } };
  if (joined.commit !== theirs) {
    await context.confirm();
    if ((await repository.push(joined.commit, work.branch, theirs)) === 'overtaken')
      throw new Error(`${work.branch} moved meanwhile`);
  }
  return {
    handover: { kind: 'pushed', branch: work.branch },
    changes: { build: { work: { ...work, pushed: joined.commit } } },
  };
}

async function withheld(
  context: Context,
  repository: Repository,
  work: Work,
  why: string,
): Promise<HandedOver> {
  const changes = { build: { work: { ...work, withheld: true } } };
  return { ...(await asPatch(context, repository, work, why)), changes };
}

async function asPatch(
  context: Context,
  repository: Repository,
  work: Work,
  why: string,
): Promise<HandedOver> {
  const diff = await diffOfWork(context, repository, work);
  if (!diff?.changes.length) return { handover: { kind: 'none' } };
  const text = redactedDiffOf(diff.changes, context.redact);
  const name = `${context.run.key}-${digest(text).slice(0, 8)}.patch`;
  return {
    handover: { kind: 'patch', name, why, branch: repository.acceptsPushes ? work.branch : null },
    artefacts: [{ name, text }],
    deliveries: [{ kind: 'attachment', name }],
  };
}
