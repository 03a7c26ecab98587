import { pathMatcher, tidyPath } from '../../../basics/paths.ts';

/** With no titles, it asks about the whole file. */
export type MayRemove = (path: string, titles: string[]) => boolean;

/** A plan names a test as `name`, `suite > name`, `Class.name`, `file::Class::name` or `file`. */
export function removalsAllowedBy(named: { name: string }[]): MayRemove {
  const spell = (text: string): string =>
    text
      .replace(/\s*(::|>|›)\s*|\s+/g, ' ')
      .replace(/["'`]/g, '')
      .trim();
  return (path, titles) =>
    named.some(({ name }) => {
      const [, head = '', rest = ''] = /^(.*?)(?:\s*(?:::|\s>\s|›|: )\s*(.*))?$/s.exec(name.trim()) ?? [];
      const namesFile =
        /\.\w+$/.test(head) &&
        (pathMatcher([head.replaceAll('*', '')])(path) || path.endsWith(`/${tidyPath(head)}`));
      if (namesFile && rest === '') return true;
      const wanted = spell(namesFile ? rest : name);
      const runs = titles.flatMap((_, from) =>
        titles.slice(from).map((__, length) => titles.slice(from, from + length + 1)),
      );
      return runs.some((run) =>
        [run.join(' '), run.join('.')].some((one) =>
          [wanted, wanted.replace(/\[.*\]$|\(\)$/, '')].includes(spell(one)),
        ),
      );
    });
}
