import type { Run } from '../../run/run.ts';
import { stateOf } from './state.ts';

/** What a factory run still lacks, by name. */
export function missingToFinish(run: Run, gates: string[], attachments: { name: string }[]): string[] {
  const { landing, pullRequest } = run.release;
  const factory = stateOf(run);
  const hasRetrospective = attachments.some(({ name }) => name === factory.retrospective);
  const checks: [boolean, string][] = [
    ...gates.map((gate): [boolean, string] => [
      landing?.gates.includes(gate) ?? false,
      `the ${gate} gate has not passed`,
    ]),
    [pullRequest !== null, 'there is no pull request'],
    [(landing?.cleared.length ?? 0) > 0, 'no commits are recorded'],
    [
      run.build.assumptions.every(({ question }) => factory.accepted.includes(question)),
      'not every assumption has been reviewed',
    ],
    [factory.route?.flow !== 'hotfix' || hasRetrospective, 'there is no retrospective specification'],
  ];
  return checks.filter(([holds]) => !holds).map(([, missing]) => missing);
}
