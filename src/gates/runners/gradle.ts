import { readJUnit } from './junit.ts';
import type { Runner } from './runner.ts';

export const gradle: Runner = {
  name: 'Gradle',
  sign: /(^|\/)(build|settings)\.gradle(\.kts)?$/,
  mention: /\bgradlew?\b/,
  prepare: () => ({ lines: [] }),
  reports: { glob: '**/build/test-results/*/TEST-*.xml' },
  ending: {
    call: /^gradlew?( -\S+| clean)* test( -\S+)*$/,
    // A build of several projects stops at the first that fails.
    early: /--fail-fast|failFast|^\s*include\b/m,
    settings: /(^|\/)(build|settings)\.gradle(\.kts)?$/,
  },
  read: readJUnit,
  cannotChoose: true,
  compilesTogether: true,
  keeps: ['.gradle'],
};
