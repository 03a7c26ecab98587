import { digest } from '../basics/digest.ts';
import { messageOf, throwIfDiskFault } from '../basics/errors.ts';
import { paragraphs } from '../basics/markdown.ts';
import { fetchTips, isRewritten, mergeInto, type Tips } from '../branches/branches.ts';
import { droppedFromBase } from '../branches/rewritten-base.ts';
import { findingsByAuthor } from '../gates/guards/guards-gate.ts';
import { secretsIn } from '../gates/guards/secret-scan.ts';
import type { Repository } from '../ports/repository.ts';
import { redactedDiffOf, redactMessage } from '../redaction/redact-outside.ts';
import { escalationComment, findingsAttachment, type Handover } from '../reports/escalation.ts';
import type { Work } from '../run/run.ts';
import type { Effects } from '../run/step-result.ts';
import { mayPush, repositoryIn, type Context, type Step } from './support/context.ts';
import { diffOfWork, subjectIn } from './support/subject.ts';

type HandedOver = Effects & { handover: Handover };

/** Hands the work and its story to a person. Whatever else fails, the comment is still made. */
export const escalate = ({ pushes }: { pushes: boolean }): Step => ({
  async run(context) {
    const { run, ticket, log } = context;
    const { handover, ...effects } = await handOver(context, pushes).catch((error: unknown): HandedOver => {
      context.signal.throwIfAborted();
      throwIfDiskFault(error);
      log.warn({ ticket: run.key, reason: messageOf(error) }, 'work not handed over');
      return { handover: { kind: 'none' } };
    });
    const body = escalationComment(run, handover);
    const findings = findingsAttachment(run);
    const alert = {
      kind: 'alert',
      subject: `${ticket.key} needs you: ${ticket.summary}`,
      body: paragraphs(ticket.url, body),
    } as const;
    return {
      ...effects,
      kind: 'passed',
      trail: `Stopped: ${run.stop?.reason.split('\n', 1).join('') ?? ''}`,
      artefacts: [...(effects.artefacts ?? []), ...(findings ? [findings] : [])],
      deliveries: [
        ...(effects.deliveries ?? []),
        ...(findings ? [{ kind: 'attachment' as const, name: findings.name }] : []),
        {
          kind: 'comment',
          marker:
            run.request && run.request.kind !== 'release' && !run.stop?.askedFor
              ? run.request.marker
              : `stop-${run.sequence}`,
          body,
        },
        ...(run.stop?.askedFor ? [] : [alert]),
      ],
    };
  },
});

async function handOver(context: Context, pushes: boolean): Promise<HandedOver> {
  const { run } = context;
  if (run.work === null || run.stop?.askedFor) return { handover: { kind: 'none' } };
  const { work } = run;
  const repository = await repositoryIn(context);
  if (!mayPush(context, repository))
    return asPatch(context, repository, work, 'nothing is pushed to this repository');
  if (!pushes)
    return asPatch(context, repository, work, 'this flow pushes nothing before a person approves it');
  try {
    const tips = await fetchTips(context, repository, work);
    const danger = await dangerIn(context, repository, work, tips);
    if (danger)
      return {
        ...(await asPatch(context, repository, work, danger)),
        changes: { work: { ...work, withheld: true } },
      };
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
  if ((await secretsIn(context, repository, unpushed)).length > 0) return 'it holds a secret';
  const { writers } = await findingsByAuthor(context, await subjectIn(context));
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
      : await mergeInto(repository, work.head, { commit: theirs, name: work.branch }, context.run.key);
  if ('conflicts' in joined) {
    return {
      ...(await asPatch(context, repository, work, `it conflicts with what is on ${work.branch}`)),
      changes: { work: { ...work, withheld: true } },
    };
  }
  if (joined.commit !== theirs) {
    await context.confirm();
    if ((await repository.push(joined.commit, work.branch, theirs)) === 'overtaken')
      throw new Error(`${work.branch} moved meanwhile`);
  }
  return {
    handover: { kind: 'pushed', branch: work.branch },
    changes: { work: { ...work, pushed: joined.commit } },
  };
}

async function asPatch(
  context: Context,
  repository: Repository,
  work: Work,
  why: string,
): Promise<HandedOver> {
  const scope = await diffOfWork(context, repository, work);
  if (!scope?.changes.length) return { handover: { kind: 'none' } };
  const text = redactedDiffOf(scope.changes, context.redact);
  const name = `${context.run.key}-${digest(text).slice(0, 8)}.patch`;
  return {
    handover: { kind: 'patch', name, why, branch: work.branch },
    artefacts: [{ name, text }],
    deliveries: [{ kind: 'attachment', name }],
  };
}
