import { html } from 'hono/html';
import type { RunEvent, Store } from '../../../ports/store.ts';
import { planProse, readPlan } from '../../../reports/plan.ts';
import type { Plan } from '../../../run/plan.ts';
import type { Run } from '../../../run/run.ts';
import type { Html } from '../../layout.ts';
import { prose } from '../markdown.ts';
import { badge, documentFold } from '../parts.ts';
import { textChanges } from './text-changes.ts';

export interface PlanVersion {
  name: string;
  version: string;
  plan: Plan | null;
  /** Null when it is no longer kept. */
  text: string | null;
}

/** Oldest first. */
export function planVersions(
  store: Pick<Store, 'artefact'>,
  run: Run,
  events: RunEvent[],
): Promise<PlanVersion[]> {
  const attached = events
    .map(({ data }) => String(data.artefact))
    .filter((name) => /-plan-v\d+\.md$/.test(name));
  const names = [...new Set([...attached, ...(run.planning.plan ? [run.planning.plan.name] : [])])];
  return Promise.all(
    names.map(async (name) => {
      const stored = await store.artefact(run.id, name);
      const plan = stored === null ? null : readPlan(stored);
      return {
        name,
        version: /v\d+(?=\.md$)/.exec(name)?.[0] ?? '',
        plan,
        text: plan ? planProse(plan) : stored,
      };
    }),
  );
}

/** Newest first. Each begins with what it changed. */
export function planFolds(run: Run, versions: PlanVersion[]): Html[] {
  return versions
    .map(({ name, version, text }, index) => {
      const earlier = versions[index - 1];
      const isCurrent = name === run.planning.plan?.name;
      const standing = isCurrent ? run.decisions.approval && badge('approved', 'good') : badge('replaced');
      const changes =
        text !== null &&
        typeof earlier?.text === 'string' &&
        html`<h3>What changed from ${earlier.version}</h3>
          ${textChanges(earlier.text, text)}
          <h3>The whole of ${version}</h3>`;
      const content = text === null ? null : html`${changes} ${prose(text)}`;
      const title = html`<strong>Plan ${version}</strong> ${standing}`;
      // Once replaced it gets another id, so that it folds away on a page that is open.
      const id = `${name}-${isCurrent}`;
      return documentFold(
        { key: run.key, id, name, isOpen: isCurrent && run.history.reviews.length === 0 },
        title,
        content,
      );
    })
    .toReversed();
}
