import { readJUnit } from './junit.ts';
import type { Runner } from './runner.ts';

/** It cannot be told from outside its command to run only some tests. `commands.testSome` can. */
export const gradle: Runner = {
  name: 'Gradle',
  sign: /(^|\/)(build|settings)\.gradle(\.kts)?$/,
  mention: /\bgradlew?\b/,
  prepare: () => ({ lines: [] }),
  reports: { glob: '**/build/test-results/*/TEST-*.xml' },
  read: readJUnit,
  compilesTogether: true,
  keeps: ['.gradle'],
};
