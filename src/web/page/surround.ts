import { html } from 'hono/html';
import type { Instance } from '../../app/instance.ts';
import { todayIn } from '../../reports/overview.ts';
import { dollars } from '../../run/spend.ts';
import type { Dashboard } from '../dashboard.ts';
import { healthOf } from '../health.ts';
import type { Html, Surround } from '../layout.ts';
import { inline } from './markdown.ts';
import type { Tone } from './parts.ts';

/** An agent is tried again when its wait ends, and the banner should not blink while it is. */
const OUTAGE_LINGERS_MS = 30_000;

/** The buttons of the header, and a banner for each thing that holds up all tickets. A caller with a dashboard has read part of that. */
export async function surroundOf(instance: Instance, dashboard?: Dashboard): Promise<Surround> {
  const { store, clock, setup } = instance.engine;
  const { services, loaded } = instance.assembly();
  const health = await healthOf(instance);
  const paused = dashboard?.paused ?? (await store.isPaused());
  const today = dashboard?.today ?? (await todayIn(store, clock.now(), setup().dayUsd));
  const configProblem = instance.configProblem();
  const outages = services.outages.since(clock.now() - OUTAGE_LINGERS_MS).map(({ reason }) => reason);

  const banners = [
    health.problem !== null && banner('health', 'bad', health.problem, health.cause ?? ''),
    configProblem !== null &&
      banner(
        'config',
        'bad',
        'The saved config was rejected, so the last good one is in use.',
        configProblem,
      ),
    outages.length > 0 &&
      banner(
        'outage',
        'bad',
        'An agent is unavailable.',
        `Tickets that have no fallback for it wait, and are tried again. ${services.redact(outages.join(' '))}`,
      ),
    today.usd >= today.ceilingUsd &&
      banner(
        'ceiling',
        'warn',
        `The day's ceiling of ${dollars(today.ceilingUsd)} is reached.`,
        'No agent is called until midnight UTC, unless you raise `limits.dayUsd`.',
      ),
    paused &&
      banner(
        'paused',
        'warn',
        'Paused.',
        'Tickets in progress continue until they next have to wait. Everything else, approvals too, is kept until you press Resume.',
      ),
  ];
  return {
    isPaused: paused,
    isFailing: health.problem !== null,
    banners: banners.filter((one) => one !== false),
    buttons: html`<form class="actions" method="post" action="${paused ? '/resume' : '/pause'}">
      ${loaded.config.doors.form && html`<a class="button second" href="/submit">New ticket</a>`}
      <button id="pause" title="Applies to every ticket" class="${!paused && 'second'}">
        ${paused ? 'Resume' : 'Pause'}
      </button>
    </form>`,
  };
}

function banner(id: string, tone: Tone, headline: string, detail: string): Html {
  return html`<p id="${id}" class="banner ${tone}" role="status">
    <strong>${headline}</strong> ${inline(detail)}
  </p>`;
}
