import type { Criterion } from '../../run/plan.ts';
import type { AuthorAnswer } from './answers.ts';

/** The part of the specification gate that needs no model. Each line is a blocker. */
export function specificationFaults(
  draft: AuthorAnswer,
  criteria: Criterion[],
  constraints: { id: string }[],
): string[] {
  const { specification, tasks } = draft;
  const { requirements } = specification;
  const sections = {
    problem: specification.problem,
    requirements,
    contract: specification.contract,
    outOfScope: specification.outOfScope,
    approach: draft.approach,
    files: draft.files,
    tasks,
  };
  const ids = requirements.map(({ id }) => id);
  const traced = tasks.flatMap((task) => task.requirements);
  const covered = requirements.flatMap((requirement) => requirement.criteria);
  const applied = specification.constraints.map(({ id }) => id);
  return [
    ...Object.entries(sections).flatMap(([name, content]) =>
      content.length === 0 ? `The section "${name}" is empty.` : [],
    ),
    ...ids
      .filter((id, index) => ids.indexOf(id) !== index)
      .map((id) => `Two requirements have the id ${id}.`),
    ...ids.filter((id) => !traced.includes(id)).map((id) => `No task builds requirement ${id}.`),
    ...traced
      .filter((id) => !ids.includes(id))
      .map((id) => `A task cites ${id}, which is not a requirement.`),
    ...criteria
      .filter(({ id }) => !covered.includes(id))
      .map(({ id }) => `No requirement covers criterion ${id}.`),
    ...constraints
      .filter(({ id }) => !applied.includes(id))
      .map(({ id }) => `The constraint ${id} is not addressed.`),
  ];
}
