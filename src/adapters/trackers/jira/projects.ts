import { optional } from './faults.ts';
import type { Site } from './site.ts';

/** A project that is missing now may be created, or shown to us, while the daemon runs. */
const ANSWER_KEPT_MS = 60 * 60_000;

/** Every step looks at the same commits, so each answer is kept for a while. */
export function projectFinder({ http }: Site): (project: string) => Promise<boolean> {
  const answers = new Map<string, { exists: boolean; at: number }>();
  return async (project) => {
    const known = answers.get(project);
    if (known && Math.abs(Date.now() - known.at) < ANSWER_KEPT_MS) return known.exists;
    const url = `/rest/api/3/project/${encodeURIComponent(project)}`;
    const exists = (await http.retrying(() => optional(http.sendRequest({ url })))) !== null;
    answers.set(project, { exists, at: Date.now() });
    return exists;
  };
}
