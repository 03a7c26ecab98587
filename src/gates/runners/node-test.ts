import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { NODE_PROJECT, preloading } from './node-preload.ts';
import { failureOf, pathIn, type Runner, type TestResult } from './runner.ts';

const Line = z.object({
  file: z.string(),
  titles: z.array(z.string()),
  state: z.enum(['passed', 'failed', 'skipped', 'not loaded']),
  message: z.string(),
});

/**
 * Each test file runs in a child that writes its events to stdout, as a V8 header, a length and a serialised value.
 * Reading them there works under any reporter and any wrapper of `node:test`, and gives each test its file.
 */
const SCRIPT = `if (given.includes(program)) process.exit(0);
  const v8 = require('node:v8');
  const header = v8.serialize(null).subarray(0, 2);
  const titles = [];
  let count = 0;
  let crash = '';
  const keep = (line) => fs.appendFileSync(report, JSON.stringify({ file: program, ...line }) + '\\n');
  const said = (error) => {
    const { properties } = v8.deserialize(error.subarray(1));
    const cause = properties.cause?.value;
    return cause?.[0] === 0 ? said(Buffer.from(cause)) : String(properties.stack?.value ?? '');
  };
  function hear({ type, data }) {
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    if ((type !== 'test:pass' && type !== 'test:fail') || data.details.type === 'suite') return;
    const error = Buffer.from(data.details.error ?? '');
    if (error.includes('subtestsFailed')) return;
    const state = data.skip || data.todo ? 'skipped' : type === 'test:pass' ? 'passed' : 'failed';
    count += 1;
    keep({ titles: [...titles.slice(0, data.nesting), data.name], state, message: error[0] === 0 ? said(error) : '' });
  }
  const write = process.stdout.write;
  process.stdout.write = function (chunk, ...rest) {
    try {
      for (let at = 0; Buffer.isBuffer(chunk) && header.equals(chunk.subarray(at, at + 2)); at += 6 + chunk.readUInt32BE(at + 2))
        hear(v8.deserialize(chunk.subarray(at + 6, at + 6 + chunk.readUInt32BE(at + 2))));
    } catch {
      // The tests go on, and this result is missing.
    }
    return write.call(this, chunk, ...rest);
  };
  process.on('uncaughtExceptionMonitor', (error) => (crash = String(error)));
  process.on('exit', (code) => code !== 0 && count === 0 && keep({ titles: [], state: 'not loaded', message: crash }));`;

export const nodeTest: Runner = {
  name: 'node --test',
  sign: NODE_PROJECT,
  mention: /\b(node|tsx)\b[^\n"]* --test\b|\bborp\b/,
  prepare: (project, choice) =>
    preloading(project, 'node-test', {
      isRunner: "process.env.NODE_TEST_CONTEXT === 'child-v8'",
      script: SCRIPT,
      given: (choice?.others ?? []).map((path) => `${project.root}/${path}`),
    }),
  ending: {
    call: /^(node|tsx)\b.* --test( |$)/,
    cutShort: /^\s*(exitCode: \d|'test failed')|generated asynchronous activity/m,
  },
  reports: { prefix: 'node-test-report' },
  read: async (report, project) =>
    report
      .split('\n')
      .flatMap((line) => parseJson(Line, line) ?? [])
      .map(({ file, titles, state, message }): TestResult => {
        const result = state === 'failed' ? failureOf(message) : state;
        return { file: pathIn(project, file), titles, row: '', result, message };
      }),
};
