import * as z from 'zod';
import { UsageError } from '../../../basics/errors.ts';
import { bullets, paragraphs } from '../../../basics/markdown.ts';
import type { JiraConfig } from '../../../config/tracker.ts';
import type { Ticket } from '../../../run/ticket.ts';
import { RichText, type Field, type History, type Issue } from './api/wire.ts';
import type { ConfiguredSite } from './configured-site.ts';
import { changesOf } from './history.ts';
import { markdownOf } from './rich-text.ts';

const USUAL_NAME = 'acceptance criteria';

/** Checklists and selects give a list, whose items each app names differently. */
const Item = z.union([
  z.string(),
  z.object({ name: z.string() }).transform(({ name }) => name),
  z.object({ value: z.string() }).transform(({ value }) => value),
  z.object({ text: z.string() }).transform(({ text }) => text),
]);

/** There may be several, since each team-managed project has its own field of that name. */
export function criteriaFieldsOf({ criteriaField }: JiraConfig, fields: Field[] | null): Field[] {
  const wanted = criteriaField?.toLowerCase() ?? USUAL_NAME;
  if (fields === null && /^customfield_\d+$/.test(wanted)) return [{ id: wanted }];
  const found = (fields ?? []).filter(({ id, name, untranslatedName }) =>
    [id, name, untranslatedName].some((one) => one?.trim().toLowerCase() === wanted),
  );
  if (found.length > 0 || criteriaField === undefined) return found;
  throw new UsageError(
    `Jira shows this account no field "${criteriaField}". Set tracker.criteriaField to a field's name, or to its id, such as customfield_10050.`,
  );
}

export function criteriaFieldOf(
  { criteriaFields, config }: ConfiguredSite,
  { fields }: Issue,
  history: History[],
): Ticket['criteriaField'] {
  const texts = criteriaFields.map(({ id }) => {
    const items = z.array(Item).safeParse(fields[id]).data;
    return items ? bullets(items) : markdownOf(RichText.safeParse(fields[id]).data, config);
  });
  // Data Center's history has a field's name, and not its id.
  const names = criteriaFields.flatMap(({ id, name }) => [id, name?.toLowerCase() ?? id]);
  return { text: paragraphs(...texts), editedAt: changesOf(history, ...names).at(-1)?.at ?? 0 };
}
