import { pathMatcher, tidyPath } from '../../basics/paths.ts';
import type { NamedTest, Plan } from '../../run/plan.ts';

/** With no titles, it means a whole file. */
export interface TestName {
  file: string | null;
  titles: string[];
}

/** The tests that a person has allowed to change or to go. */
export function releasedBy(plan: Pick<Plan, 'removesTests' | 'changesTests'> | null): NamedTest[] {
  return [...(plan?.removesTests ?? []), ...(plan?.changesTests ?? [])];
}

function spelled(text: string): string {
  return text
    .replace(/\s*(::|>|›|#)\s*|\s+/g, ' ')
    .replace(/["'`]/g, '')
    .trim();
}

/** A name is `title`, `suite > title`, `Class.title`, `file::Class::title` or `file`, with or without a line or parameters. */
export function names(name: string, { file, titles }: TestName): boolean {
  const [, head = '', rest = ''] =
    /^(.*?)(?::\d+)?(?:\s*(?:::|\s>\s|›|: )\s*(.*))?$/s.exec(name.trim()) ?? [];
  const namesFile =
    file !== null &&
    /\.\w+$/.test(head) &&
    (pathMatcher([head.replaceAll('*', '')])(file) || file.endsWith(`/${tidyPath(head)}`));
  if (namesFile && rest === '') return true;
  const written = spelled(namesFile ? rest : name);
  const wanted = [written, written.replace(/(\([\w, ]*\))?(\[.*\])?$|(?<=^Test\w+)\/.*/, '')];
  const runs = titles.flatMap((_, from) =>
    titles.slice(from).map((__, length) => titles.slice(from, from + length + 1)),
  );
  // A package or module may stand before the first title.
  const isQualified = (one: string): boolean =>
    titles.length > 0 && !one.includes(' ') && one.endsWith(`.${titles.join('.')}`);
  return (
    wanted.some(isQualified) ||
    runs.some((run) => [run.join(' '), run.join('.')].some((one) => wanted.includes(spelled(one))))
  );
}

export function entryFor(entries: NamedTest[], test: TestName): NamedTest | undefined {
  return entries.find(({ name }) => names(name, test));
}

/** As `names` reads it back. */
export function fullName({ file, titles }: TestName): string {
  return [file, titles.join(' > ')].filter(Boolean).join('::');
}

/** Whether a runner's result comes from a test that is written with that title, which may be a template. */
export function isWrittenAs(result: TestName, written: TestName): boolean {
  if (result.file !== null && result.file !== written.file) return false;
  const fits = (template = '', title = ''): boolean => {
    if (template === title) return true;
    const parts = template.split(/\$\{[^]*?\}|%[a-z#$]|\$[\w.]+/);
    const escaped = parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    return parts.length > 1 && parts.length < 6 && new RegExp(`^${escaped.join('[^]*')}$`).test(title);
  };
  // A runner may add outer names, such as a module's, and need not know of suites that are made by a helper.
  const shared = Math.min(result.titles.length, written.titles.length);
  return (
    shared > 0 &&
    Array.from({ length: shared }).every((_, at) =>
      fits(written.titles.at(-1 - at), result.titles.at(-1 - at)),
    )
  );
}
