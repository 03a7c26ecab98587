import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadConfig } from '../../../src/config/load.ts';
import { tempDir } from '../../support/temp-dir.ts';

const shipped = readFileSync('lanes.config.yaml', 'utf8');

function examplesIn(page) {
  const examples = [];
  void marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), ({ type, lang, text }) => {
    if (type === 'code' && /^ya?ml\b/.test(lang ?? '') && /^lanes:/m.test(text)) examples.push([page, text]);
  });
  return examples;
}

function loadExample(yaml) {
  const names = [...yaml.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => name);
  const valueOf = (name) => {
    if (/SMTP|MAIL_URL/.test(name)) return 'smtp://acme.example';
    if (name.endsWith('TOKEN')) return 'a-token-that-is-long-enough';
    return name.endsWith('URL') ? 'https://acme.example' : '1';
  };
  const file = join(tempDir(), 'lanes.config.yaml');
  writeFileSync(file, yaml);
  return loadConfig(file, Object.fromEntries(names.map((name) => [name, valueOf(name)])));
}

test('the JSON Schema and the reference tables are up to date', () => {
  const check = spawnSync(process.execPath, ['scripts/write-reference.mjs', '--check'], { encoding: 'utf8' });
  expect(check).toMatchObject({ stderr: '', status: 0 });
});

const pages = [
  ...readdirSync('.'),
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' }).map((name) => `docs/${name}`),
];

test.each(pages.filter((name) => name.endsWith('.md')).flatMap(examplesIn))(
  'an example in %s loads',
  async (_, yaml) => {
    await expect(loadExample(yaml)).resolves.toHaveProperty('config.lanes');
  },
);

test('the shipped config has three lanes, and db falls back to the api repository', async () => {
  const { lanes } = (await loadExample(shipped)).config;
  expect(Object.keys(lanes)).toEqual(['api', 'db', 'ui']);
  expect(lanes.db.repo).toBe(lanes.api.repo);
});

test('the shipped config loads with its Jira and GitHub lines uncommented', async () => {
  const { config } = await loadExample(shipped.replaceAll(/^# (?=tracker:|forge:| {2})/gm, ''));
  expect([config.tracker.kind, config.forge.kind]).toEqual(['jira', 'github']);
});

test('an editor accepts the shipped config and variables, and marks an unknown key', () => {
  const schema = JSON.parse(readFileSync('lanes.schema.json', 'utf8'));
  const accepts = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  expect(accepts({ ...parse(shipped), pollInterval: '${POLL}', tracker: { approvers: ['ann'] } })).toBe(true);
  expect(accepts({ ...parse(shipped), pollIntervall: '5s' })).toBe(false);
  expect(accepts({ ...parse(shipped), pollInterval: 'often' })).toBe(false);
});
