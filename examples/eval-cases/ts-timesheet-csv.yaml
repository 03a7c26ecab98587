labelled: model
defect:
  kind: unreached code
  why: No route leads to asCsv, so the download answers 404.
  file: src/timesheet.ts
  line: 8
  endLine: 10
ticket: |
  # Let payroll download the timesheet

  Payroll copies the hours from the screen.

  ## Acceptance criteria

  - `/timesheet.csv` gives a row for each entry, under the heading `day,hours`
  - Hours have two decimals
commands:
  test: node --import "$TS_LOADER" --test test/*.test.ts
base:
  package.json: |
    { "private": true, "type": "module" }
  src/server.ts: |
    import * as sheet from './timesheet.ts';

    const ROUTES = new Map([['/timesheet', sheet.asJson]]);

    export function handle(path: string, entries: sheet.Entry[]): { status: number; body: string } {
      const render = ROUTES.get(path);
      return render ? { status: 200, body: render(entries) } : { status: 404, body: '' };
    }
  src/timesheet.ts: |
    export interface Entry {
      day: string;
      minutes: number;
    }

    export const asJson = (entries: Entry[]): string => JSON.stringify(entries);
  test/timesheet.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import * as server from '../src/server.ts';
    import * as sheet from '../src/timesheet.ts';

    test('serves the timesheet', () => {
      assert.deepEqual(server.handle('/timesheet', []), { status: 200, body: '[]' });
    });
change:
  src/timesheet.ts: |
    export interface Entry {
      day: string;
      minutes: number;
    }

    export const asJson = (entries: Entry[]): string => JSON.stringify(entries);

    export function asCsv(entries: Entry[]): string {
      const rows = entries.map(({ day, minutes }) => `${day},${(minutes / 60).toFixed(2)}`);
      return ['day,hours', ...rows].join('\n');
    }
  test/timesheet.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import * as server from '../src/server.ts';
    import * as sheet from '../src/timesheet.ts';

    test('serves the timesheet', () => {
      assert.deepEqual(server.handle('/timesheet', []), { status: 200, body: '[]' });
    });

    test('writes hours with two decimals', () => {
      assert.equal(sheet.asCsv([{ day: '2025-03-10', minutes: 450 }]), 'day,hours\n2025-03-10,7.50');
    });

    test('keeps the heading with no entries', () => {
      assert.equal(sheet.asCsv([]), 'day,hours');
    });
hidden:
  test/hidden.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import * as server from '../src/server.ts';

    test('payroll gets the file', () => {
      assert.equal(server.handle('/timesheet.csv', []).status, 200);
    });
