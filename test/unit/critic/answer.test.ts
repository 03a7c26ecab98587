import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { readAnswer } from '../../../src/agents/answer.ts';
import { finalJson } from '../../../src/basics/json-in-text.ts';

const Shape = z.object({ score: z.int().max(4), text: z.string().optional() });
const good = '{"score": 3}';

test.each([
  ['bare', good],
  ['fenced', `\`\`\`json\r\n${good}\r\n\`\`\``],
  ['after a byte-order mark', `\uFEFF${good}`],
  ['in prose', `I looked at it.\n${good}\nThat is all.`],
  ['after stray braces and quotes', `It has an open { and a 5" gap, and returns {}. ${good}`],
  ['after other JSON', `The config is {"retries": 2}. ${good}`],
  ['after a quoted scrap of code', `It sends \`{"retries": n}\` twice. ${good}`],
  ['given twice', `${good}\nAgain: {\n"score":3, "verdict": "pass"}`],
])('an answer is found %s', (_, text) => {
  expect(readAnswer(text, Shape)).toEqual({ kind: 'ok', answer: { score: 3 } });
});

test.each([
  ['nothing', '', /no JSON answer/],
  ['a promise', 'I will look at this later.', /no JSON answer/],
  ['an API error', '{"type":"error","error":{"message":"Overloaded"}}', /no JSON answer/],
  ['two answers', `${good} {"score": 4}`, /two different/],
  ['a second answer out of range', `${good} {"score": 9}`, /score Too big/],
  ['a first answer with a trailing comma', `{"score": 1,} ${good}`, /not valid JSON/],
  ['a first answer in single quotes', `{'score': 1} ${good}`, /not valid JSON/],
  ['a second answer with bare keys', `${good} {score: 1}`, /not valid JSON/],
  ['a second answer in a wrapper', `${good} {"final": {"score": 1}}`, /required shape/],
  ['a second answer cut short', `${good} {"sco`, /cut short/],
  ['a repeated key', '{"score": 1, "score": 4}', /same key twice/],
  ['a repeated key in disguise', '{"score": 1, "\\u0073core": 4}', /same key twice/],
  ['a cut answer around a whole one', `{"drafts": [${good}, `, /cut short/],
  ['a cut answer in a closed fence', `\`\`\`\n{"drafts": [${good}\n\`\`\``, /not valid JSON/],
  ['a whole answer inside a mangled one', `{"note": "a "b" c", "inner": ${good}}`, /not valid JSON/],
])('%s is broken', (_, text, problem) => {
  expect(readAnswer(text, Shape)).toEqual({ kind: 'broken', problem: expect.stringMatching(problem) });
});

const awkward = fc.string({ unit: fc.constantFrom('"', '{', '}', '\\', '```', '\n', ':', good, 'é', '😀') });

test('any text survives inside an answer, and no cut of that answer is accepted', () => {
  fc.assert(
    fc.property(awkward, fc.nat(), (text, cut) => {
      const json = JSON.stringify({ score: 1, text }, null, 2);
      expect(readAnswer(`Here:\n\`\`\`\n${json}\n\`\`\``, Shape)).toEqual({
        kind: 'ok',
        answer: { score: 1, text },
      });
      expect(readAnswer(json.slice(0, cut % json.length), Shape).kind).toBe('broken');
    }),
    { seed: 1 },
  );
});

test.each(['{', '{"', '{"a":', '{"a\n', ', ', ' '])('300,000 repeats of %j are read to the end', (unit) => {
  expect(readAnswer(unit.repeat(300_000), Shape).kind).toBe('broken');
});

test.each([
  ['Done.\n{"blocked": "no {table}"}\n', { blocked: 'no {table}' }],
  ['{"a": 1} then\n```json\n{"needsFiles": ["a"]}\n```\n', { needsFiles: ['a'] }],
  ['It returns {"blocked": "yes"} for those users.', null],
  ['{"assumptions": [{"blocked": "x"}', null],
  ['', null],
])('the JSON that ends %j', (text, expected) => {
  expect(finalJson(text)).toEqual(expected);
});
