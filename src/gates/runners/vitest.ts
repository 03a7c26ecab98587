import { readJestReport } from './jest.ts';
import { NODE_PROJECT, preloading } from './node-preload.ts';
import type { Runner } from './runner.ts';

export const vitest: Runner = {
  name: 'vitest',
  sign: NODE_PROJECT,
  mention: /\bvitest\b/,
  prepare: (project, choice) =>
    preloading(project, 'vitest', {
      isRunner: String.raw`/\/vitest\/(vitest\.mjs|dist\/cli\.js)$/.test(program) && !process.argv.some((word) => /^--outputFile(=|$)/.test(word))`,
      script: `const shown = process.argv.some((word) => word.startsWith('--reporter')) ? [] : ['--reporter=default'];
  process.argv.push(...shown, '--reporter=json', '--outputFile.json=' + report, ...given);`,
      given: (choice?.chosen ?? []).map((path) => `${project.root}/${path}`),
    }),
  ending: {
    call: /^vitest\b/,
    early: /(?<!no-)\bbail\b/,
    settings: /(^|\/)vite(st)?\.(config|workspace)\.\w+$/,
    cutShort: /Unhandled (Errors?|Rejection)/,
  },
  reports: { prefix: 'vitest-report' },
  read: readJestReport,
  readable: (output) => output.replace(/^JSON report written to .*vitest-report-\d+\n/gm, ''),
};
