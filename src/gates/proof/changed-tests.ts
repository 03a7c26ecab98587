import { distinctBy } from '../../basics/lists.ts';
import { excerpt } from '../../basics/markdown.ts';
import type { Line } from '../../ports/file-change.ts';
import type { ChangedTest } from '../../run/tested.ts';
import { isChanged } from './fates.ts';
import type { Grounds } from './grounds.ts';
import type { WrittenTest } from './test-edits.ts';
import { fullName, names } from './test-names.ts';

const MOST_LISTED = 50;

/** The old and new expectation of each named test: the lines that differ, in it or in the files that it may read. */
export function changedTests(
  { edits, tools }: Grounds,
  entries: { name: string; reason: string | null }[],
): ChangedTest[] {
  const shown = (lines: Line[]): string =>
    tools.redact(
      excerpt(
        lines
          .map(({ text }) => text.trim())
          .filter(Boolean)
          .join('\n'),
        600,
      ),
    );
  const within = (lines: Line[], { line, endLine }: WrittenTest): Line[] =>
    lines.filter(({ number }) => number >= line && number <= endLine);
  const data = edits.files.filter(
    ({ change, before }) => change.status !== 'added' && !before?.tests.some(({ isHelper }) => !isHelper),
  );

  const listed = entries.flatMap(({ name, reason }): ChangedTest[] => {
    const fates = edits.fates.filter((fate) => !fate.test.isHelper && names(name, fate.test));
    const changed = fates.filter(isChanged);
    if (changed.length > 0)
      return changed.map(({ test, heirs }) => ({
        name: tools.redact(fullName(test), /^[^:]*::/g),
        file: test.file,
        reason,
        before: shown(within(test.holder.change.removed, test)),
        after: shown(heirs.flatMap((heir) => within(heir.holder.change.added, heir))),
      }));
    const own = edits.files.filter(
      (file) =>
        names(name, { file: file.change.oldPath, titles: [] }) ||
        fates.some(({ test }) => test.holder === file),
    );
    const sources = [...new Set([...own, ...data])].filter(({ change }) => change.removed.length > 0);
    const changes = (own.some((file) => sources.includes(file) && data.includes(file)) ? own : sources).map(
      ({ change }) => change,
    );
    return [
      {
        name,
        file: own[0]?.change.oldPath ?? null,
        reason,
        before: shown(changes.flatMap(({ removed }) => removed)),
        after: shown(changes.flatMap(({ added }) => added)),
      },
    ];
  });
  return distinctBy(listed, ({ name }) => name).slice(0, MOST_LISTED);
}
