import { expect, test } from 'vitest';
import { seatsFor } from '../../../src/flows/factory/gates/seats.ts';
import { fileChange } from '../../support/file-changes.ts';
import { playbook } from './support.ts';

const options = { highRisk: ['ledger/**'], hasInterfaceCommand: false };
const seats = (change, route = {}, reach = []) =>
  seatsFor([change], playbook.reviewers, options, {
    reach,
    route: { flow: 'feature', depth: 'standard', surfaces: [], ...route },
  });
const names = (...args) =>
  seats(...args).map(({ name, inPlaceOf }) => [name, inPlaceOf].filter(Boolean).join('+'));
const edit = (path, before, after) => fileChange(path, `${before}\n`, `${after}\n`);

const EXPORT = edit('lib/a.js', '', 'exports.refund = () => 1;');
const INSIDE = edit('lib/a.js', 'exports.refund = (a) => 1;', 'exports.refund = (a) => 2;');

test.each([
  ['lib/response.js', '', 'res.vary = function (field) {\n};'],
  ['lib/view.js', 'View.prototype.lookup = function (a) {};', 'View.prototype.lookup = function (a, b) {};'],
  ['lib/request.js', '', "defineGetter(req, 'fresh', function () {});"],
  ['lib/a.js', 'module.exports = {\n  a,\n};', 'module.exports = {\n  a,\n  b,\n};'],
  [
    'lib/a.js',
    'function sum(a) {}\nmodule.exports = { sum };',
    'function sum(a, b) {}\nmodule.exports = { sum };',
  ],
  [
    'lib/a.js',
    'module.exports = View;\nfunction View(a) {}',
    'module.exports = View;\nfunction View(a, b) {}',
  ],
  ['src/a.ts', 'export function f(\n  a: string,\n) {}', 'export function f(\n  a: string,\n  b = 1,\n) {}'],
  ['src/a.ts', 'export const f = async (a) => 1;', 'export const f = async (a, b) => 1;'],
  ['src/a.ts', 'export interface A {\n  a: 1;\n}', 'export interface A {\n  a: 1;\n  b?: 2;\n}'],
  ['src/a.ts', 'export class A {\n}', 'export class A {\n  async close(): Promise<void> {\n  }\n}'],
  ['src/index.ts', "export * from './a.ts';", ''],
  [
    'pay/refund.py',
    'class A:\n    pass',
    'class A:\n    def close(\n        self,\n    ) -> None:\n        pass',
  ],
  ['pay/__init__.py', 'from .a import (\n    a,\n)', 'from .a import (\n    a,\n    b,\n)'],
  ['pay.go', 'func (p *Pay) Close() {\n}', 'func (p *Pay) Close() error {\n}'],
  ['src/lib.rs', 'fn close() {}', 'pub fn close() {}'],
  ['src/Pay.java', '  public void close() {', '  public void close(int code) {'],
])('in %s, %j becoming %j changes an export', (path, before, after) => {
  expect(names(edit(path, before, after))).toEqual(['code', 'tests', 'documentation+acceptance']);
});

test.each([
  ['lib/a.js', 'exports.f = (a) => 1;', 'exports.f = (a) => 2;'],
  ['lib/a.js', 'module.exports = { f };', 'function helper(a) {}\nmodule.exports = { f };'],
  ['lib/a.js', 'function f() {\n}', 'function f() {\n  if (a) {\n  }\n  run(function () {\n  });\n}'],
  ['src/a.ts', 'export function f(a, b) {}', 'export function f(\n  a,\n  b,\n) {}'],
  ['src/a.ts', 'export class A {\n}', 'export class A {\n  private close() {\n  }\n  #end() {\n  }\n}'],
  ['pay/refund.py', 'def f(a):\n    return 1', 'def f(a):\n    return _g(a)\n\ndef _g(a):\n    return 2'],
  ['pay.go', '', 'func closeAll() {\n}'],
  ['src/lib.rs', '', 'pub(crate) fn close() {}'],
])('in %s, %j becoming %j changes none', (path, before, after) => {
  expect(names(edit(path, before, after))).toEqual(['code', 'tests', 'acceptance']);
});

test('an export costs a call only in the flow that has one to spare', () => {
  expect(names(EXPORT, { depth: 'lite' })).toEqual(['code', 'tests', 'acceptance', 'documentation']);
  expect(names(EXPORT, { flow: 'chore' })).toEqual(['code', 'documentation+tests']);
});

test("the router's surfaces call reviewers, in any spelling", () => {
  expect(names(INSIDE, { surfaces: ['Public API'] })).toContain('documentation+acceptance');
  expect(names(INSIDE, { surfaces: ['api'], flow: 'hotfix' })).toEqual(['code', 'tests', 'acceptance']);
  expect(names(INSIDE, { surfaces: ['user-permissions'] })).toContain('security');
  expect(names(INSIDE, { surfaces: ['authors', 'ui'] })).toEqual(['code', 'tests', 'acceptance']);
});

test('each reviewer knows the files of the blast radius that called it', () => {
  const called = seats(INSIDE, {}, ['src/login.js', 'ledger/book.js', 'api/openapi.yaml', 'src/sum.js']);
  expect(Object.fromEntries(called.map(({ name, reached }) => [name, reached]))).toMatchObject({
    code: [],
    security: ['src/login.js', 'ledger/book.js'],
    regressions: ['src/login.js', 'ledger/book.js'],
    documentation: ['api/openapi.yaml'],
  });
});
