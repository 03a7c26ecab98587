import { posix } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { NODE_PROJECT, preloading } from './node-preload.ts';
import { failureOf, pathIn, type Runner } from './runner.ts';

const Line = z.object({
  file: z.string().catch(''),
  titles: z.array(z.string()),
  state: z.enum(['passed', 'failed', 'pending']),
  message: z.string(),
});

/** Root hooks, since a reporter of ours would take the place of the one that people read. */
const HOOKS = `
const testsOf = (suite) => [...suite.tests, ...suite.suites.flatMap(testsOf)];
exports.mochaHooks = {
  afterAll() {
    for (const test of testsOf(this.test.parent)) {
      const state = test.isPending() ? 'pending' : test.state;
      const line = { file: test.file, titles: test.titlePath(), state, message: String(test.err ?? '') };
      require('node:fs').appendFileSync(__dirname + '/mocha-report-' + process.pid, JSON.stringify(line) + '\\n');
    }
  },
};
`;

export const mocha: Runner = {
  name: 'mocha',
  sign: NODE_PROJECT,
  mention: /\bmocha\b/,
  prepare(project, choice) {
    const { lines, files } = preloading(project, 'mocha', {
      isRunner: String.raw`/\/mocha\/bin\/_?mocha(\.js)?$/.test(program)`,
      script: 'process.argv.push(...given);',
      given: [
        `--require=${project.folder}/mocha-hooks.cjs`,
        // It matches these against each path as its own search spelled it.
        ...(choice?.others ?? [])
          .map((path) => posix.relative(project.directory, path))
          .flatMap((path) => [`--ignore=**/${path}`, `--ignore=./**/${path}`]),
      ],
    });
    return { lines, files: { ...files, 'mocha-hooks.cjs': HOOKS } };
  },
  ending: {
    call: /^_?mocha\b/,
    early: /(?<!no-)\bbail\b|\s-b\b/,
    settings: /(^|\/)(\.mocharc\.\w+|mocha\.opts|package\.json)$/,
    cutShort: /"(before|after) (all|each)" hook|Uncaught error outside test suite/,
  },
  reports: { prefix: 'mocha-report' },
  read: async (report, project) =>
    report
      .split('\n')
      .flatMap((line) => parseJson(Line, line) ?? [])
      .map(({ file, titles, state, message }) => {
        const result = state === 'failed' ? failureOf(message) : state === 'passed' ? state : 'skipped';
        return { file: pathIn(project, file), titles, row: '', result, message };
      }),
};
