import * as z from 'zod';
import { failureOf, pathIn, type Project, type TestResult } from './runner.ts';

const Problem = z.preprocess(
  (value) => (typeof value === 'string' ? { '#text': value } : [value].flat()[0]),
  z
    .object({
      message: z.string().default(''),
      type: z.string().default(''),
      '#text': z.string().default(''),
    })
    .optional(),
);

const Case = z.object({
  name: z.string().default(''),
  classname: z.string().default(''),
  file: z.string().optional(),
  failure: Problem,
  error: Problem,
  skipped: z.unknown().optional(),
});
type Case = z.infer<typeof Case>;

const SOURCE = /\.(py|java|kt|groovy|scala|rb|php|cs|[cm]?[jt]sx?)$/;

function casesIn(node: unknown): Case[] {
  if (typeof node !== 'object' || node === null) return [];
  return Object.entries(node).flatMap(([name, value]) =>
    name === 'testcase' ? [value].flat().flatMap((one) => Case.safeParse(one).data ?? []) : casesIn(value),
  );
}

/** JUnit XML. Most runners give a class's dotted name and no file, so the file is looked for. */
export async function readJUnit(report: string, project: Project): Promise<TestResult[]> {
  const { XMLParser } = await import('fast-xml-parser');
  const options = {
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    htmlEntities: true,
  };
  const parser = new XMLParser({
    ...options,
    stopNodes: ['*.system-out', '*.system-err'],
    processEntities: { maxTotalExpansions: Infinity, maxExpandedLength: Infinity },
  });
  const modules = project.paths
    .filter((path) => SOURCE.test(path))
    .map((path) => ({ path, name: `/${path.replace(SOURCE, '')}` }));
  const places = new Map<string, Pick<TestResult, 'file' | 'titles'>>();

  function placeOf(dotted: string): Pick<TestResult, 'file' | 'titles'> {
    const parts = dotted.split(/[.$\\]/);
    for (let length = parts.length; length > 0; length--) {
      const file = modules.find(({ name }) => name.endsWith(`/${parts.slice(0, length).join('/')}`))?.path;
      // A Python module is no suite, but a class that names its file is.
      if (file) return { file, titles: parts.slice(file.endsWith('.py') ? length : length - 1) };
    }
    const file = pathIn(project, dotted);
    return { file, titles: file === null && dotted !== '' ? [dotted] : [] };
  }

  return casesIn(parser.parse(report)).map(({ name, classname, file, failure, error, skipped }) => {
    const problem = failure ?? error;
    const isLoadFailure = error?.message === 'collection failure';
    const dotted = isLoadFailure ? [classname, name].filter(Boolean).join('.') : classname;
    const place = places.get(dotted) ?? placeOf(dotted);
    places.set(dotted, place);
    const own = (file === undefined ? null : pathIn(project, file)) ?? place.file;
    if (isLoadFailure) {
      const message = error['#text'].match(/^E +.*/gm)?.join('\n') ?? error['#text'];
      return { file: own, titles: [], row: '', result: 'not loaded', message };
    }
    const [, title = name, row = ''] = /^([^\s([{]*)(?:[({][^[]*[)}])?(\[[^]*)?$/.exec(name) ?? [];
    const message = problem
      ? [problem.type, problem.message || problem['#text']].filter(Boolean).join(': ')
      : '';
    const result = problem ? failureOf(message) : skipped === undefined ? 'passed' : 'skipped';
    return { file: own, titles: [...place.titles, title].filter(Boolean), row, result, message };
  });
}
