import { posix } from 'node:path';
import * as z from 'zod';

export interface MeasuredFile {
  /** Where it may be: Cobertura gives several roots and does not say which one holds a file. */
  paths: string[];
  hits: [line: number, count: number][];
}

/** An XML element with no children is read as an empty string. */
const element = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.infer<z.ZodObject<Shape>>> =>
  z.preprocess((value) => (value === '' || value === undefined ? {} : value), z.object(shape));
const many = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess((value) => [value ?? []].flat(), z.array(item));

const MeasuredClass = element({
  filename: z.string(),
  lines: element({ line: many(z.object({ number: z.coerce.number(), hits: z.coerce.number() })) }),
});
const Cobertura = z.object({
  coverage: element({
    sources: element({ source: many(z.string()) }),
    packages: element({ package: many(element({ classes: element({ class: many(MeasuredClass) }) })) }),
  }),
});

export async function readCoverageReport(report: string): Promise<MeasuredFile[]> {
  const text = report.trim();
  if (text === '') throw unreadable('it is empty');
  const files = text.startsWith('<') ? await readCobertura(text) : readLcov(text);
  if (files.length === 0) throw unreadable('it lists no source file');
  return files.map(({ paths, hits }) => ({
    paths: paths.map((path) => posix.normalize(path.replaceAll('\\', '/'))),
    hits,
  }));
}

function unreadable(cause: string): Error {
  return new Error(
    `The coverage report cannot be read: ${cause}. Have the lane's coverage command write LCOV or Cobertura XML.`,
  );
}

function readLcov(text: string): MeasuredFile[] {
  if (!/^SF:/m.test(text)) throw unreadable('it is neither LCOV nor XML');
  return text
    .split(/^SF:/m)
    .slice(1)
    .map((record) => {
      const [path = '', ...lines] = record.split('\n').map((line) => line.trim());
      if (!lines.includes('end_of_record')) throw unreadable(`the record for ${path} is cut short`);
      const hits = lines
        .filter((line) => line.startsWith('DA:'))
        .map((line): [number, number] => {
          const [number = NaN, count = NaN] = line.slice('DA:'.length).split(',').map(Number);
          if (Number.isNaN(number + count)) throw unreadable(`"${line}" is not a line and a count`);
          return [number, count];
        });
      return { paths: [path], hits };
    });
}

async function readCobertura(text: string): Promise<MeasuredFile[]> {
  const { XMLParser, XMLValidator } = await import('fast-xml-parser');
  const validity = XMLValidator.validate(text);
  if (validity !== true) throw unreadable(`its XML is broken on line ${validity.err.line}`);
  const parsed = Cobertura.safeParse(
    new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', parseTagValue: false }).parse(text),
  );
  if (!parsed.success) throw unreadable('its XML is not in the Cobertura format');
  const { sources, packages } = parsed.data.coverage;
  return packages.package
    .flatMap(({ classes }) => classes.class)
    .map(({ filename, lines }) => ({
      paths:
        posix.isAbsolute(filename) || sources.source.length === 0
          ? [filename]
          : sources.source.map((root) => posix.join(root, filename)),
      hits: lines.line.map(({ number, hits }) => [number, hits]),
    }));
}
