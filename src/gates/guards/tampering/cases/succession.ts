import { descendants } from '../syntax/tree.ts';
import { staysDiscovered } from './discovery.ts';
import {
  fingerprint,
  isSpelledOut,
  sameExample,
  sameSetup,
  sameSubject,
  subsumes,
  updated,
  type Likeness,
} from './likeness.ts';
import { loosening } from './loosening.ts';
import type { Check } from './model.ts';
import type { Test } from './read-tests.ts';

/** What became of one test. */
export interface Fate {
  test: Test;
  /** The tests that carry its name or its assertions now. */
  heirs: Set<Test>;
  lost: Set<Check>;
  loosened: { heir: Test; check: Check; how: string }[];
}

const isSound: Likeness = (before, after) => loosening(before, after) === undefined;

/** Pairs each assertion before a change with one after it, trying the surest kinds of likeness first. */
export function fatesOf(before: Test[], after: Test[], targets: string[]): Fate[] {
  const unclaimed = new Map(after.map((test) => [test, new Set(test.checks)]));
  const prints = new Map(
    [...before, ...after].flatMap(({ checks }) => checks.map((check) => [check, fingerprint(check)])),
  );
  const identical: Likeness = (old, check) => prints.get(old) === prints.get(check);
  const namesInUse = new Set(
    [...new Set(after.map(({ source }) => source.tree))].flatMap((tree) =>
      descendants(tree).map(({ text }) => text),
    ),
  );
  const reachable = new Map<string, boolean>();
  const canInherit = (old: Test, test: Test): boolean => {
    const key = `${old.source.path}\0${test.source.path}`;
    if (!reachable.has(key)) reachable.set(key, staysDiscovered(old.source.path, test.source.path, targets));
    return old.isHelper === test.isHelper && reachable.get(key) === true;
  };
  const fates = before.map((test): Fate => ({
    test,
    heirs: new Set(),
    lost: new Set(test.checks),
    loosened: [],
  }));
  const strangers = linkByName(fates, after, canInherit);

  function pair(candidates: (fate: Fate) => Iterable<Test>, ...likenesses: Likeness[]): void {
    for (const fate of fates.filter(({ lost }) => lost.size > 0)) {
      for (const heir of [...candidates(fate)].filter((test) => canInherit(fate.test, test))) {
        const free = unclaimed.get(heir) ?? new Set();
        for (const old of fate.lost) {
          const check = first(free, (one) => likenesses.every((isLike) => isLike(old, one)));
          if (check === undefined) continue;
          const how = loosening(old, check);
          if (how !== undefined) fate.loosened.push({ heir, check, how });
          fate.heirs.add(heir);
          fate.lost.delete(old);
          free.delete(check);
        }
      }
    }
  }
  const heirs = (fate: Fate): Iterable<Test> => fate.heirs;
  const newTests = (fate: Fate): Iterable<Test> =>
    fate.heirs.size === 0 || fate.test.checks.length > 1 ? strangers : [];
  const grown = (): Test[] => after.filter((test) => unclaimed.get(test)?.size !== 0);

  pair(heirs, identical);
  pair(grown, identical, sameSetup);
  pair(heirs, sameSubject, isSound);
  forgiveRegrouped(fates);
  pair(heirs, sameSubject);
  pair(
    newTests,
    sameSubject,
    sameSetup,
    isSound,
    (old, check) => (old.relation === 'raises') === (check.relation === 'raises'),
  );
  pair(grown, sameSetup, (old, check) => sameExample(old, check, namesInUse), isSound);
  for (const { test, heirs: found } of fates.filter((fate) => fate.heirs.size === 0)) {
    const covers = (one: Test): boolean =>
      canInherit(test, one) &&
      test.checks.length > 0 &&
      test.checks.every((old) => one.checks.some((check) => sameSetup(old, check) && subsumes(old, check)));
    for (const heir of strangers.filter(covers)) found.add(heir);
  }
  forgiveRegrouped(fates);
  pair(heirs, updated, isSound);
  pair(heirs, (old, check) => check.relation !== 'runs' && !isSound(old, check));
  return fates;
}

function first<T>(items: Iterable<T>, holds: (item: T) => boolean): T | undefined {
  for (const item of items) if (holds(item)) return item;
  return undefined;
}

/** Gives each test its namesake, in the same file if there is one. Returns the tests that are left: the new ones. */
function linkByName(fates: Fate[], after: Test[], canInherit: (old: Test, test: Test) => boolean): Test[] {
  const left = new Set(after);
  const keys = [
    ({ source, titles }: Test): string => [source.id, ...titles].join('\0'),
    ({ titles }: Test): string => titles.join('\0'),
    ({ titles }: Test): string => (titles.at(-1) ?? '').toLowerCase().replace(/[^\p{L}\d]/gu, ''),
  ];
  for (const keyOf of keys) {
    const byKey = new Map([...left].map((test) => [keyOf(test), test]));
    for (const { test, heirs } of fates.filter((fate) => fate.heirs.size === 0)) {
      const heir = byKey.get(keyOf(test));
      if (heir !== undefined && canInherit(test, heir) && left.delete(heir)) heirs.add(heir);
    }
  }
  return [...left];
}

function forgiveRegrouped(fates: Fate[]): void {
  for (const { test, heirs, lost } of fates.filter((fate) => fate.lost.size > 0)) {
    const known = new Set(test.checks.map(fingerprint));
    const added = [...heirs]
      .flatMap(({ checks }) => checks)
      .filter((check) => !known.has(fingerprint(check)));
    for (const old of lost)
      if (added.some((check) => subsumes(old, check)) || isSpelledOut(old, added)) lost.delete(old);
  }
}
