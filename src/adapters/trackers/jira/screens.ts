import { markdownToAdf } from '../markup/markdown-to-adf.ts';
import type { Site } from './api/site.ts';
import type { ScreenField } from './api/wire.ts';
import { sameName } from './stages/status-names.ts';

export interface Filled {
  fields: Record<string, unknown>;
  /** Required fields for which the config has no value. */
  missing: string[];
}

/** Only fields on the screen are sent, as Jira refuses any other. */
export function fillScreen(
  site: Site,
  screen: Record<string, ScreenField>,
  configured: Record<string, unknown>,
): Filled {
  const fields: Record<string, unknown> = {};
  const missing: string[] = [];
  for (const [id, field] of Object.entries(screen)) {
    const given = Object.entries(configured).find(
      ([name]) => sameName(id, name) || sameName(field.name, name),
    );
    if (given) fields[id] = valueFor(site, field, given[1]);
    else if (field.required && !field.hasDefaultValue) missing.push(`"${field.name ?? id}" (${id})`);
  }
  return { fields, missing };
}

/** A choice may be given by its name, and long text as Markdown. Anything else is sent as written. */
function valueFor({ dialect }: Site, field: ScreenField, given: unknown): unknown {
  const one = (value: unknown): unknown => {
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    const text = String(value);
    const choice = field.allowedValues.find((option) => sameName(option.name ?? option.value, text));
    if (choice) return { id: choice.id };
    return field.schema?.custom?.endsWith(':textarea') ? dialect.richText(markdownToAdf(text)) : value;
  };
  return field.schema?.type === 'array' ? [given].flat().map(one) : one(given);
}
