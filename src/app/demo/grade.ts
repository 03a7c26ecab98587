import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect, isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Script } from './script.ts';

const Subject = z.custom<(...args: unknown[]) => unknown>((value) => typeof value === 'function');

/** Calls the code under review with each probe, so a person's own fix gets an honest answer too. */
export async function grade({ subject: { file, name }, probes }: Script, worktree: string): Promise<object> {
  const path = join(worktree, file);
  const call = Subject.parse(z.looseObject({}).parse({ ...(await import(pathToFileURL(path).href)) })[name]);
  const line =
    readFileSync(path, 'utf8')
      .split('\n')
      .findIndex((text) => text.includes(name)) + 1;

  const results = probes.map(({ criterion, args, measure, expected, test }) => {
    const returned = call(...args);
    const actual =
      measure === 'sum'
        ? z
            .array(z.number())
            .parse(returned)
            .reduce((a, b) => a + b, 0)
        : returned;
    const met = isDeepStrictEqual(actual, expected);
    const seen = `${name}(${args.map((arg) => inspect(arg)).join(', ')}) ${measure ? 'adds up to' : 'gives'} ${inspect(actual)}`;
    return {
      id: criterion,
      met,
      tests: test === undefined ? [] : [test],
      evidence: `${seen}${met ? '' : `, not ${inspect(expected)}`} (${file}:${line})`,
    };
  });
  const criteria = [...new Set(results.map(({ id }) => id))].map((id) => {
    const own = results.filter((result) => result.id === id);
    return own.find(({ met }) => !met) ?? own[0];
  });
  const sound = results.every(({ met }) => met);
  const gap = {
    severity: 'important',
    dimension: 'testCoverage',
    file,
    line,
    text: 'No test covers the input that goes wrong.',
  };
  return {
    scores: { correctness: sound ? 4 : 2, codeQuality: 3, testCoverage: sound ? 2 : 1, readability: 1 },
    criteria,
    findings: sound ? [] : [gap],
  };
}
