import { SAMPLE_FILES } from './origin.ts';

/** The same files, with their tests written for `node --test`. */
export const onNodeTest = (files: Record<string, string | null>) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      path,
      path.startsWith('test/') && text !== null ? `const test = require('node:test');\n${text}` : text,
    ]),
  );

/** For `createWorld`: the sample project under a runner that gives a result for each test. */
export const NODE_TEST = {
  files: onNodeTest(SAMPLE_FILES),
  lane: { commands: { test: 'node --test test/*.js' } },
};
