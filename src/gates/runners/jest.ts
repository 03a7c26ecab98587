import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import { NODE_PROJECT, preloading } from './node-preload.ts';
import { failureOf, pathIn, type Project, type Runner, type TestResult } from './runner.ts';

const Report = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().catch(''),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).catch([]),
        }),
      ),
    }),
  ),
});

/** Vitest writes this format too. */
export async function readJestReport(report: string, project: Project): Promise<TestResult[]> {
  return (parseJson(Report, report)?.testResults ?? []).flatMap(
    ({ name, status, message, assertionResults }): TestResult[] => {
      const file = pathIn(project, name);
      if (assertionResults.length === 0 && status === 'failed')
        return [{ file, titles: [], row: '', result: 'not loaded', message }];
      return assertionResults.map(({ ancestorTitles, title, status: own, failureMessages: [said = ''] }) => {
        const result = own === 'passed' ? own : own === 'failed' ? failureOf(said) : 'skipped';
        return { file, titles: [...ancestorTitles, title].filter(Boolean), row: '', result, message: said };
      });
    },
  );
}

export const jest: Runner = {
  name: 'jest',
  sign: NODE_PROJECT,
  mention: /\bjest\b|\breact-scripts\b/,
  prepare: (project, choice) =>
    preloading(project, 'jest', {
      isRunner: String.raw`/\/jest(-cli)?\/bin\/jest\.js$|\/react-scripts\/scripts\/test\.js$/.test(program) && !process.argv.some((word) => /^--outputFile/.test(word))`,
      script: "process.argv.splice(2, 0, ...given, '--json', `--outputFile=${report}`);",
      // Jest takes these as patterns.
      given: (choice?.chosen ?? []).map((path) =>
        `${project.root}/${path}`.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'),
      ),
    }),
  ending: {
    call: /^(jest|react-scripts test)\b/,
    early: /\bbail\b|\s-b\b/,
    settings: /(^|\/)(jest\.config\.\w+|package\.json)$/,
  },
  reports: { prefix: 'jest-report' },
  read: readJestReport,
  readable: (output) => output.replace(/^Test results written to: .*jest-report-\d+\n/gm, ''),
};
