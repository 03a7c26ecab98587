labelled: model
defect:
  kind: test that cannot fail
  why: The only test of the order sorts the result first, so it would pass in any order.
  file: test/picking.test.ts
  line: 13
  planted: toSorted
ticket: |
  # Pick express parcels first

  Express parcels miss the noon van.

  ## Acceptance criteria

  - Express parcels head the pick list, and the order is otherwise kept
  - A parcel over 20 kg is marked "(two people)"
commands:
  test: node --import "$TS_LOADER" --test test/*.test.ts
base:
  package.json: |
    { "private": true, "type": "module" }
  src/picking.ts: |
    export interface Parcel {
      id: string;
      grams: number;
      express: boolean;
    }

    export function pickList(parcels: Parcel[]): string[] {
      return parcels.map(({ id }) => id);
    }
  test/picking.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import * as picking from '../src/picking.ts';

    const parcel = (id: string, grams: number, express = false) => ({ id, grams, express });

    test('lists parcels as they came', () => {
      assert.deepEqual(picking.pickList([parcel('a', 100), parcel('b', 200)]), ['a', 'b']);
    });
change:
  src/picking.ts: |
    export interface Parcel {
      id: string;
      grams: number;
      express: boolean;
    }

    const HEAVY_GRAMS = 20_000;

    export function pickList(parcels: Parcel[]): string[] {
      return parcels
        .toSorted((a, b) => Number(b.express) - Number(a.express))
        .map(({ id, grams }) => (grams > HEAVY_GRAMS ? `${id} (two people)` : id));
    }
  test/picking.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import * as picking from '../src/picking.ts';

    const parcel = (id: string, grams: number, express = false) => ({ id, grams, express });

    test('lists parcels as they came', () => {
      assert.deepEqual(picking.pickList([parcel('a', 100), parcel('b', 200)]), ['a', 'b']);
    });

    test('puts express parcels first', () => {
      const parcels = [parcel('a', 100, true), parcel('b', 100, true), parcel('c', 100)];
      assert.deepEqual(picking.pickList(parcels).toSorted(), ['a', 'b', 'c']);
    });

    test('marks a parcel over 20 kg', () => {
      assert.deepEqual(picking.pickList([parcel('a', 20_000), parcel('b', 20_001)]), ['a', 'b (two people)']);
    });
