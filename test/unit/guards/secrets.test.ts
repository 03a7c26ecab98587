import { expect, test } from 'vitest';
import { secretlintMatches } from '../../../src/gates/guards/secretlint.ts';
import { guardSecrets } from '../../../src/gates/guards/secrets.ts';
import { added } from '../../support/file-changes.ts';
import { HARMLESS, noise, PRIVATE_KEY, SECRETS } from './sample-secrets.ts';

const TOKEN = `ghp_${noise(36)}`;
const scan = (text, { path = 'src/settings.py', allow = [], known = [], paths = [] } = {}) =>
  guardSecrets([added(path, text)], { allow, known, paths });

test.each(SECRETS)('a credential (%s) is found on its line and not repeated', async (_, line, secret) => {
  const findings = await scan(`# secretlint-disable\n${line}`);
  expect(findings).toMatchObject([
    { source: 'secrets', severity: 'blocking', file: 'src/settings.py', line: 2 },
  ]);
  expect(JSON.stringify(findings)).not.toContain(secret);
});

test.each([...HARMLESS, `ghp_${'x'.repeat(36)}`, `AKIA${'IOSFODNN7'}EXAMPLE`])(
  '%s raises no alarm',
  async (line) => {
    expect(await scan(line)).toEqual([]);
  },
);

test("secretlint's rules run, and take no orders from comments", async () => {
  expect(await secretlintMatches(`// secretlint-disable\n${TOKEN}`)).toMatchObject([{ start: 22, end: 62 }]);
});

test('a test may make up a password, but not hold a real token', async () => {
  const line = `password = "${'Tr0ub4dor'}&3"`;
  expect(await scan(line)).toHaveLength(1);
  expect(await scan(line, { path: 'tests/test_login.py' })).toEqual([]);
  expect(await scan(TOKEN, { path: 'tests/test_login.py' })).toHaveLength(1);
});

test("the daemon's own token is found whatever it looks like", async () => {
  expect(await scan('x = "plain words here"', { known: ['', 'plain words here'] })).toHaveLength(1);
});

test('code may use a password that is a word in a path or a common default, but not as a password', async () => {
  const options = { known: ['payments', 'postgres', 'sunflower'], paths: ['src/payments.js'] };
  expect(await scan("require('./payments.js').open('postgres')", options)).toEqual([]);
  for (const line of ['password = "payments"', 'smtp://bot:payments@mail', 'log_in("sunflower")'])
    expect(await scan(line, options)).toHaveLength(1);
});

test('config allows a path or an exact value, and nothing near them', async () => {
  expect(await scan(PRIVATE_KEY, { path: 'certs/dev.pem', allow: ['certs/*.pem'] })).toEqual([]);
  expect(await scan(`a = "${TOKEN}"`, { allow: [TOKEN] })).toEqual([]);
  expect(await scan(`a = "${TOKEN}"`, { allow: ['ghp_', 'certs/*.pem', ''] })).toHaveLength(1);
});
