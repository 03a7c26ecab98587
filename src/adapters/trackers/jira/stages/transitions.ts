import { getTransitions } from 'jira.js/cloud';
import * as z from 'zod';
import { expecting } from '../api/client.ts';
import type { Site } from '../api/site.ts';
import { Transition } from '../api/wire.ts';
import { fillScreen, type Filled } from '../screens.ts';

const Offered = z.object({ transitions: z.array(Transition) });

export async function transitionsOf({ http }: Site, issueIdOrKey: string): Promise<Transition[]> {
  const { transitions } = await expecting(
    Offered,
    getTransitions(http, { issueIdOrKey, expand: 'transitions.fields' }),
  );
  return transitions.filter(({ isAvailable }) => isAvailable !== false);
}

/** Of several ways into a status, the one whose screen we can fill. */
export function bestTransition(
  site: Site,
  candidates: Transition[],
  configured: Record<string, unknown>,
): (Filled & { id: string }) | undefined {
  return candidates
    .map(({ id, fields }) => ({ id, ...fillScreen(site, fields ?? {}, configured) }))
    .toSorted((a, b) => a.missing.length - b.missing.length)[0];
}
