import { pathMatcher, pathsOf } from '../../basics/paths.ts';
import type { FileChange } from '../../ports/file-change.ts';
import { blockingFindings, type Finding } from '../../run/finding.ts';
import type { Plan } from '../../run/plan.ts';

export function guardScope(changes: FileChange[], plan: Pick<Plan, 'files' | 'authored'>): Finding[] {
  const planned = pathMatcher(plan.files);
  const strays = changes.flatMap(pathsOf).filter((path) => !planned(path));
  return blockingFindings(
    'scope',
    strays.map((file) => ({
      file,
      text: `${file} is outside the ${plan.authored ? '' : 'approved '}plan's files.`,
      remedy: `Undo this change. If the ticket needs it, answer with \`needsFiles\`${plan.authored ? '' : ' so that a person can approve a wider plan'}.`,
    })),
  );
}
