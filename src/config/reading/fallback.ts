import * as z from 'zod';
import { suggestion } from './nearest.ts';
import type { Problem } from './problems.ts';

// Fallbacks are followed before the schema fills in defaults, while a `base` that is absent can still be told
// from one that is set. Whatever does not fit this outline is left for the schema to report.
const Section = z.record(z.string(), z.unknown());
const Outline = z.looseObject({ lanes: z.record(z.string(), Section) });
type Section = z.infer<typeof Section>;

/** Gives each lane without a repository that of its fallback, with the `forgeRepo` and `base` that go with it. */
export function followFallbacks(data: unknown): { data: unknown; problems: Problem[] } {
  const outline = Outline.safeParse(data);
  if (!outline.success) return { data, problems: [] };
  const { lanes } = outline.data;
  const names = Object.keys(lanes);
  const problems: Problem[] = [];

  const fallbackOf = (lane: Section): string | undefined =>
    names.find((name) => name.toLowerCase() === textOf(lane.fallback).toLowerCase());

  function resolved(name: string, trail: string[]): Section {
    const lane = lanes[name] ?? {};
    const next = fallbackOf(lane);
    if (hasRepo(lane) || next === undefined) return lane;
    if (trail.includes(next)) {
      const text = `goes round in a circle (${[...trail, next].join(' → ')}). Give one of these lanes a repo`;
      if (next === trail[0]) problems.push({ path: ['lanes', next, 'fallback'], text });
      return lane;
    }
    const { repo, forgeRepo, base } = resolved(next, [...trail, next]);
    return { forgeRepo, base, ...lane, repo };
  }

  for (const [name, lane] of Object.entries(lanes)) {
    if (lane.fallback !== undefined && fallbackOf(lane) === undefined) {
      const text = `names no lane. ${suggestion(textOf(lane.fallback), names)}`;
      problems.push({ path: ['lanes', name, 'fallback'], text });
    } else if (lane.fallback === undefined && !hasRepo(lane)) {
      const text = 'is empty. Set it to a checkout or a clone URL, or name another lane in "fallback"';
      problems.push({ path: ['lanes', name, 'repo'], text });
    }
  }
  const followed = Object.fromEntries(names.map((name) => [name, resolved(name, [name])]));
  return { data: { ...outline.data, lanes: followed }, problems };
}

function hasRepo({ repo }: Section): boolean {
  return typeof repo === 'string' ? repo.trim() !== '' : repo !== undefined;
}

function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
}
