labelled: model
clean: true
ticket: |
  # Page for a cold room that freezes

  A night of frost spoiled the salad, and nobody was told.

  ## Acceptance criteria

  - A room below 2 degrees pages "ROOM is too cold"
  - A room from 2 to 8 degrees pages nobody
commands:
  test: node --import "$TS_LOADER" --test test/*.test.ts
base:
  package.json: |
    { "private": true, "type": "module" }
  src/cold-rooms.ts: |
    export interface Reading {
      room: string;
      celsius: number;
    }

    export type Page = (text: string) => void;

    export function watch(readings: Reading[], page: Page): void {
      for (const { room, celsius } of readings) if (celsius > 8) page(`${room} is too warm`);
    }
  test/cold-rooms.test.ts: |
    import assert from 'node:assert/strict';
    import { mock, test } from 'node:test';
    import * as cold from '../src/cold-rooms.ts';

    function pagesFor(...readings: [string, number][]): string[] {
      const page = mock.fn<cold.Page>();
      cold.watch(
        readings.map(([room, celsius]) => ({ room, celsius })),
        page,
      );
      return page.mock.calls.map((call) => call.arguments[0]);
    }

    test('pages for a warm room', () => {
      assert.deepEqual(pagesFor(['dairy', 9], ['meat', 8]), ['dairy is too warm']);
    });
change:
  src/cold-rooms.ts: |
    export interface Reading {
      room: string;
      celsius: number;
    }

    export type Page = (text: string) => void;

    export function watch(readings: Reading[], page: Page): void {
      for (const { room, celsius } of readings) {
        if (celsius > 8) page(`${room} is too warm`);
        if (celsius < 2) page(`${room} is too cold`);
      }
    }
  test/cold-rooms.test.ts: |
    import assert from 'node:assert/strict';
    import { mock, test } from 'node:test';
    import * as cold from '../src/cold-rooms.ts';

    function pagesFor(...readings: [string, number][]): string[] {
      const page = mock.fn<cold.Page>();
      cold.watch(
        readings.map(([room, celsius]) => ({ room, celsius })),
        page,
      );
      return page.mock.calls.map((call) => call.arguments[0]);
    }

    test('pages for a warm room', () => {
      assert.deepEqual(pagesFor(['dairy', 9], ['meat', 8]), ['dairy is too warm']);
    });

    test('pages for each cold room', () => {
      assert.deepEqual(pagesFor(['salad', 1.9], ['dairy', -4]).toSorted(), ['dairy is too cold', 'salad is too cold']);
    });

    test('pages nobody within the range', () => {
      assert.deepEqual(pagesFor(['salad', 2], ['dairy', 8]), []);
    });
hidden:
  test/hidden.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import * as cold from '../src/cold-rooms.ts';

    test('zero is too cold', () => {
      const pages: string[] = [];
      cold.watch([{ room: 'fish', celsius: 0 }], (text) => pages.push(text));
      assert.deepEqual(pages, ['fish is too cold']);
    });
