import { getTransitions } from 'jira.js/cloud';
import * as z from 'zod';
import { markdownToAdf } from '../../markup/markdown-to-adf.ts';
import { expecting } from '../api/client.ts';
import type { Site } from '../api/site.ts';
import { Transition, type ScreenField } from '../api/wire.ts';
import { sameName } from './status-names.ts';

const Offered = z.object({ transitions: z.array(Transition) });

export async function transitionsOf({ http }: Site, issueIdOrKey: string): Promise<Transition[]> {
  const { transitions } = await expecting(
    Offered,
    getTransitions(http, { issueIdOrKey, expand: 'transitions.fields' }),
  );
  return transitions.filter(({ isAvailable }) => isAvailable !== false);
}

interface Filled {
  id: string;
  fields: Record<string, unknown>;
  /** Required fields for which the config has no value. */
  missing: string[];
}

/** Of several ways into a status, the one whose screen we can fill. */
export function bestTransition(
  site: Site,
  candidates: Transition[],
  configured: Record<string, unknown>,
): Filled | undefined {
  return candidates
    .map((candidate) => filled(site, candidate, configured))
    .toSorted((a, b) => a.missing.length - b.missing.length)[0];
}

/** Only fields on the transition's screen are sent, as Jira refuses any other. */
function filled(site: Site, transition: Transition, configured: Record<string, unknown>): Filled {
  const fields: Record<string, unknown> = {};
  const missing: string[] = [];
  for (const [id, field] of Object.entries(transition.fields ?? {})) {
    const given = Object.entries(configured).find(
      ([name]) => sameName(id, name) || sameName(field.name, name),
    );
    if (given) fields[id] = valueFor(site, field, given[1]);
    else if (field.required && !field.hasDefaultValue) missing.push(`"${field.name ?? id}" (${id})`);
  }
  return { id: transition.id, fields, missing };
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
