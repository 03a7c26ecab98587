import { expect, test } from 'vitest';
import { flowsFor } from '../../../src/flows/catalogue.ts';
import { inOrder } from '../../../src/reports/gates.ts';
import { stepWords } from '../../../src/reports/step-words.ts';
import { phasesOf, progress } from '../../../src/web/page/ticket/progress.ts';

const flows = flowsFor({ limits: { attempts: 3 }, autoFix: true });

test('every stage and step of every flow has words for people', () => {
  const names = [...flows.values()].flatMap(({ stages, sideSteps }) => [
    ...Object.entries(stages).flatMap(([name, { step, meanwhile }]) => [name, step, meanwhile ?? step]),
    ...Object.values(sideSteps),
  ]);
  const kept = new Set(names.filter((name) => stepWords(name).label === name));
  expect([...kept]).toEqual(['guards', 'mutants', 'coverage', 'critic']);
});

test.each([
  ['staged', 'Plan, Approval, Code, Tests, Review, Full test suite, Pull request, Done'],
  ['feature:standard', 'Plan, Code, Tests, Review, Full test suite, Approval, Pull request, Done'],
  ['hotfix:lite', 'Plan, Code, Tests, Review, Full test suite, Approval, Pull request, Done'],
  ['split', 'Parts, Done'],
])('the %s flow is shown as %s', (name, phases) => {
  expect(
    phasesOf(flows.get(name))
      .map(({ phase }) => phase)
      .join(', '),
  ).toBe(phases);
});

test('a ticket that was merged before its last gates ran does not show them as passed', async () => {
  const run = { position: { state: 'finished', stage: 'finish', stop: null } };
  const results = inOrder({
    guards: { result: 'passed', reason: '' },
    critic: { result: 'failed', reason: '' },
  });

  const text = String(await progress(flows.get('staged'), run, [], results)).replace(/<[^>]*>|\s/g, ' ');

  expect(text).toMatch(/Review +failed +Full test suite +not run +Pull request +done/);
});
