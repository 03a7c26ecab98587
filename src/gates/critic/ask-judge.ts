import type { z } from 'zod';
import { askUntilUsable, readAnswer, TRIES, type Reading } from '../../agents/answer.ts';
import { promptOf, type Playbook } from '../../agents/prompts/playbook.ts';
import { ServiceError } from '../../basics/errors.ts';
import type { AgentResult } from '../../ports/agent.ts';
import type { FileChange } from '../../ports/file-change.ts';
import type { Criterion } from '../../run/plan.ts';
import type { Mutants } from '../../run/tested.ts';
import type { Brief, Call, Exhibit } from './brief.ts';
import { divide } from './parts.ts';
import type { Coverage, Review } from './review-score.ts';

/** One call to a judge. It accounts for the spend, and throws when the agent is unavailable. */
export type Ask = (brief: Brief) => Promise<AgentResult>;

export interface Material extends Omit<Exhibit, 'files' | 'diff' | 'part' | 'parts'> {
  changes: FileChange[];
  previous: Review | null;
  requests: Criterion[];
  coverage: Coverage | null;
  mutants?: Mutants | null;
}

/** No verdict at all: it never passes, and it is not the writer's fault. */
export interface Broken {
  kind: 'broken';
  reason: string;
}

export interface Judge<Answer> {
  /** As in "The critic gave no usable answer". */
  title: string;
  template: string;
  answer: z.ZodType<Answer>;
  brief: (call: Omit<Call, 'role'>) => Brief;
}

const GATE_OUTPUT_CHARACTERS = 8000;

/** Shows a judge the whole change, part by part, and gives its answer to each. */
export async function consult<Answer>(
  judge: Judge<Answer>,
  material: Material,
  playbook: Playbook,
  ask: Ask,
): Promise<{ kind: 'answered'; answers: Answer[] } | Broken> {
  const division = divide(material.changes);
  if (division.kind === 'broken') return division;

  const { ticket, background, plan, criteria, corrections, conventions, commits, notes } = material;
  const { files, diffs } = division;
  const gates = material.gates.map((gate) => ({ ...gate, output: shorten(gate.output) }));
  const shared = {
    ticket,
    background,
    plan,
    criteria,
    corrections,
    conventions,
    commits,
    notes,
    gates,
    files,
    parts: diffs.length,
  };
  const templates = { role: promptOf(playbook, judge.template), material: promptOf(playbook, 'material') };

  const answers: Answer[] = [];
  for (const [index, diff] of diffs.entries()) {
    const exhibit = { ...shared, diff, part: index + 1 };
    const reading = await askUntilUsable(async (problem) =>
      read(await ask(judge.brief({ templates, exhibit, problem })), judge.answer),
    );
    if (reading.kind === 'broken') {
      const where = diffs.length > 1 ? ` on part ${exhibit.part} of ${diffs.length}` : '';
      const reason = `${judge.title} gave no usable answer${where} in ${TRIES} tries. ${reading.problem}`;
      return { kind: 'broken', reason };
    }
    answers.push(reading.answer);
  }
  return { kind: 'answered', answers };
}

function read<Answer>(result: AgentResult, schema: z.ZodType<Answer>): Reading<Answer> {
  switch (result.kind) {
    case 'answered':
      return readAnswer(result.text, schema);
    case 'capped':
      return { kind: 'broken', problem: `The call reached its limit on ${result.cap} before it answered.` };
    case 'failed':
      return { kind: 'broken', problem: `The call failed: ${result.reason}` };
    case 'unavailable':
      throw new ServiceError('agent', 'transient', result.reason);
  }
}

/** A runner's set-up is at the start of its output, and its failures and summary at the end. */
function shorten(output: string): string {
  const excess = output.length - GATE_OUTPUT_CHARACTERS;
  if (excess <= 0) return output;
  const head = GATE_OUTPUT_CHARACTERS / 4;
  return `${output.slice(0, head)}\n[${excess} characters left out]\n${output.slice(head + excess)}`;
}
