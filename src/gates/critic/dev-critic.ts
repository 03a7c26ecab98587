import type { z } from 'zod';
import { describeFinding, type NamedText } from '../../agents/prompts/data.ts';
import type { Playbook } from '../../agents/prompts/playbook.ts';
import { isGenerated } from '../../basics/file-kinds.ts';
import { sum } from '../../basics/lists.ts';
import type { FileChange } from '../../ports/file-change.ts';
import { isBlocking, type Finding } from '../../run/finding.ts';
import { DevCriticAnswer, findingsFrom } from './answers.ts';
import { consult, type Ask, type Broken, type Judge, type Material } from './ask-judge.ts';
import { checklistsFor } from './dev-critic-checklists.ts';
import { touches } from './reach.ts';

type Answer = z.infer<typeof DevCriticAnswer>;
type Remark = Answer['findings'][number];

export interface DevCriticInput {
  material: Material;
  repositoryFiles: string[];
  /** The repository's own `rules/*.md`, from the base. */
  rules: NamedText[];
  /** Round 1's failures; null in round 1. */
  previous: Finding[] | null;
}

export interface DevCriticResult {
  pass: boolean;
  iteration: 1 | 2;
  /** As measured, whatever the model says of them. */
  gates: Record<string, boolean>;
  findings: Finding[];
  escalate: string | null;
}

const ROLE = 'devCritic';
/** The share of their words that two wordings of one failure have in common. */
const SAME_WORDING = 2 / 3;

/** With both limits set, meeting either is enough. */
export function devCriticApplies(
  { enabled, minLines, paths }: { enabled: boolean; minLines?: number | undefined; paths: string[] },
  changes: FileChange[],
): boolean {
  if (!enabled) return false;
  if (minLines === undefined && paths.length === 0) return true;
  const written = changes.filter(({ path }) => !isGenerated(path));
  const lines = sum(written.map(({ added, removed }) => added.length + removed.length));
  return lines >= (minLines ?? Infinity) || touches(changes, paths);
}

export async function runDevCritic(
  { material, repositoryFiles, rules, previous }: DevCriticInput,
  playbook: Playbook,
  ask: Ask,
): Promise<{ kind: 'reviewed'; result: DevCriticResult } | Broken> {
  const checklists = checklistsFor(playbook.checklists, repositoryFiles, material.changes);
  const failures = (previous ?? []).map((failure, index) => ({
    name: `id ${idOf(index)}`,
    text: describeFinding(failure),
  }));
  const devCritic: Judge<Answer> = {
    title: 'The dev critic',
    template: 'dev-critic',
    answer: DevCriticAnswer,
    brief: (call) => ({ ...call, kind: 'devCritic', role: ROLE, checklists, rules, failures }),
  };
  const outcome = await consult(devCritic, material, playbook, ask);
  if (outcome.kind === 'broken') return outcome;

  const remarks = outcome.answers.flatMap((answer) => answer.findings);
  const findings = previous === null ? findingsFrom(ROLE, remarks) : stillStanding(previous, remarks);
  const asked = outcome.answers.find((answer) => answer.escalate !== null)?.escalate ?? null;
  // Once round 1's failures are fixed, a call for a person can only be about something new.
  const escalate = previous !== null && findings.length === 0 ? null : asked;
  const gates = Object.fromEntries(material.gates.map(({ name, passed }) => [name, passed]));
  const pass =
    material.gates.every(({ passed }) => passed) && !findings.some(isBlocking) && escalate === null;
  return {
    kind: 'reviewed',
    result: { pass, iteration: previous === null ? 1 : 2, gates, findings, escalate },
  };
}

function idOf(index: number): string {
  return `F${index + 1}`;
}

/** Each keeps round 1's words and severity, so that nothing new gets in under an old name. */
function stillStanding(failures: Finding[], remarks: Remark[]): Finding[] {
  return failures.flatMap((failure, index) => {
    const repeat = remarks.find(
      (remark) => remark.id?.toUpperCase() === idOf(index) || restates(remark, failure),
    );
    if (repeat === undefined) return [];
    return repeat.line && repeat.file === failure.file ? { ...failure, line: repeat.line } : failure;
  });
}

/** For an agent that gives no ids. Lines are not compared, since a repair moves them. */
function restates(remark: Remark, failure: Finding): boolean {
  if (remark.file && failure.file !== undefined && remark.file !== failure.file) return false;
  const [now, before] = [vocabulary(remark.text), vocabulary(failure.text)];
  const common = [...before].filter((word) => now.has(word)).length;
  return common === before.size || common / (now.size + before.size - common) >= SAME_WORDING;
}

function vocabulary(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}_-]+/gu) ?? [text]);
}
