import { posix } from 'node:path';
import { readJUnit } from './junit.ts';
import { appending, type Runner } from './runner.ts';

export const maven: Runner = {
  name: 'Maven',
  sign: /(^|\/)pom\.xml$/,
  mention: /\bmvnw?\b/,
  // Maven takes the JVM's properties for its own. MAVEN_ARGS would need 3.9.
  prepare(_project, choice) {
    if (!choice) return { lines: [] };
    const classes = choice.chosen.map((path) => posix.parse(path).name).filter((name) => /^\w+$/.test(name));
    const properties = [
      `-Dtest=${classes.join(',')}`,
      '-Dsurefire.failIfNoSpecifiedTests=false',
      '-DfailIfNoTests=false',
    ];
    return { lines: [appending('MAVEN_OPTS', properties)] };
  },
  reports: { glob: '**/target/{surefire,failsafe}-reports/TEST-*.xml' },
  ending: {
    call: /^mvnw?( -\S+| clean)* test( -\S+)*$/,
    early: /skipAfterFailureCount/,
    settings: /(^|\/)pom\.xml$/,
    cutShort: / SKIPPED$|The forked VM terminated/m,
  },
  read: readJUnit,
  compilesTogether: true,
};
