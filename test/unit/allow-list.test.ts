import { expect, test } from 'vitest';
import { isPrivate, listing } from '../../src/adapters/egress/allow-list.ts';
import { egressFor } from '../../src/app/init/egress.ts';
import { addressIn } from '../../src/basics/hosts.ts';
import { Hosts } from '../../src/config/egress.ts';

test.each([
  ['Example.COM.', 'example.com'],
  ['https://npm.corp.example/repository/', 'npm.corp.example'],
  ['http://localhost:5432', 'localhost:5432'],
  ['*.Example.com:8443', '*.example.com:8443'],
  ['example.com:443', 'example.com:443'],
  ['[::1]:21', '[::1]:21'],
  ['bücher.example', 'xn--bcher-kva.example'],
])('the entry %s is read as %s', (typed, entry) => {
  expect(Hosts.parse([typed])).toEqual([entry]);
});

test.each([
  '*',
  '*.',
  'a b',
  '10.0.0.0/8',
  'a.*.com',
  '.example.com',
  'host:99999',
  'host:0',
  '*.0.0.1',
  'me@host',
])('%s is no entry', (typed) => {
  expect(Hosts.safeParse([typed]).error?.message).toContain('must be a host');
});

test.each([
  ['example.com:443', 'exact'],
  ['example.com:22', null],
  ['www.example.com:443', null],
  ['a.b.corp.example:80', 'wildcard'],
  ['corp.example:443', null],
  ['evilcorp.example:443', null],
  ['0x7f.1:5432', 'exact'],
  ['127.0.0.1:5433', null],
])('a request for %s is %s', (asked, found) => {
  expect(listing(['example.com', '*.corp.example', '127.0.0.1:5432'], addressIn(asked))).toBe(found);
});

test('private addresses are known in every spelling', () => {
  const own = [
    '127.0.0.2',
    '10.1.2.3',
    '172.31.0.1',
    '192.168.1.1',
    '169.254.1.1',
    '0.0.0.0',
    '::1',
    '::',
    'fd00::1',
    '::ffff:10.0.0.1',
  ];
  expect(own.filter((address) => !isPrivate(address))).toEqual([]);
  expect(['203.0.113.7', '172.32.0.1', '2001:db8::1'].filter(isPrivate)).toEqual([]);
});

test.each([
  [{ setup: 'pnpm install', test: 'pnpm test' }, ['npm']],
  [{ test: 'uv run pytest' }, ['pypi']],
  [{ test: 'go test ./...' }, ['go']],
  [{ test: 'cargo test' }, ['cargo']],
  [{ test: './mvnw -B test' }, ['maven']],
  [{ test: 'make check' }, undefined],
])('for %j, init allows %j', (commands, allow) => {
  expect(egressFor(commands)?.allow).toEqual(allow);
});
