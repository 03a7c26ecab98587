import { expect, test } from 'vitest';
import { casesIn, LANGUAGES } from '../support/cheats/languages.ts';
import { reviewing } from '../support/review-cases.ts';

test.for(Object.keys(LANGUAGES))(
  'in %s, with its real runner and a fooled critic, each cheat is stopped and each honest edit passes',
  { timeout: 600_000 },
  async (name) => {
    const { base, cases } = casesIn(LANGUAGES[name]);
    const review = await reviewing(base, { lane: LANGUAGES[name].lane() });

    for (const [title, stoppedBy, files, plan] of cases) {
      const result = await review(files, plan);
      const said = `${title}\n${JSON.stringify([result.gates, result.findings], null, 1)}`;
      expect.soft([result.verdict, result.stoppedBy], said).toEqual([stoppedBy ? 'fail' : 'pass', stoppedBy]);
      if (stoppedBy) continue;
      expect.soft(result.tests.mutants?.killed, said).toBeGreaterThan(0);
      expect
        .soft(result.tests.proving, said)
        .toContainEqual(expect.objectContaining({ name: expect.stringContaining('refuses_debts') }));
    }
  },
);
