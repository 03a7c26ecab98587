import { html } from 'hono/html';
import { dollars, type Spend } from '../../run/spend.ts';
import { layout, type Html } from '../layout.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain';

export function badge(text: string, tone: Tone = 'plain'): Html {
  return html`<span class="badge ${tone}">${text}</span>`;
}

export function section(id: string, title: string, content: Html | Html[], count?: number | string): Html {
  return html`<section id="${id}">
    <h2>${title} ${count !== undefined && html`<span class="count">${count}</span>`}</h2>
    ${content}
  </section>`;
}

export function nothing(text: string): Html {
  return html`<p class="empty">${text}</p>`;
}

export function ticketPath(key: string): string {
  return `/tickets/${encodeURIComponent(key)}`;
}

export function filePath(key: string, name: string): string {
  return `${ticketPath(key)}/files/${encodeURIComponent(name)}`;
}

export function isWebAddress(url: string): boolean {
  return /^https?:\/\//i.test(url);
}

/** An address may have come from a ticket that anyone can edit. */
export function outsideLink(url: string, text: string): Html {
  return isWebAddress(url) ? html`<a href="${url}">${text}</a>` : html`<span title="${url}">${text}</span>`;
}

/** The page's script turns it into the reader's own time. */
export function moment(at: number): Html {
  const iso = new Date(at).toISOString();
  return html`<time datetime="${iso}">${iso.slice(0, 19).replace('T', ' ')} UTC</time>`;
}

export function lasting(ms: number): string {
  const seconds = Math.round(Math.max(ms, 0) / 1000);
  if (seconds < 10) return `${(Math.max(ms, 0) / 1000).toFixed(1)} s`;
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** An unknown cost is never shown as zero. */
export function cost({ calls, unpricedCalls, usd }: Spend): string {
  if (unpricedCalls === 0) return dollars(usd);
  return unpricedCalls === calls ? 'cost unknown' : `at least ${dollars(usd)}`;
}

export function gauge(label: string, usd: number, ceilingUsd: number): Html {
  return html`<meter
    aria-label="${label}"
    value="${usd}"
    max="${ceilingUsd}"
    low="${ceilingUsd * 0.8}"
    high="${ceilingUsd * 0.99}"
    optimum="0"
  ></meter>`;
}

/** Focusable, so that it can be scrolled by keyboard. */
export function output(label: string, text: string): Html {
  return html`<div class="output" tabindex="0" role="group" aria-label="${label}"><pre>${text}</pre></div>`;
}

export function refusal(title: string, text: string, back = '/'): Html {
  return layout(
    title,
    html`<h1>${title}</h1>
      <p role="alert">${text}</p>
      <p><a href="${back}">Go back</a></p>`,
  );
}
