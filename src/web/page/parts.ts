import { basename } from 'node:path';
import { html } from 'hono/html';
import type { Run } from '../../run/run.ts';
import { layout, type Html } from '../layout.ts';
import { inline, isWebAddress } from './markdown.ts';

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
  return html`<p class="empty">${inline(text)}</p>`;
}

export function ticketPath(key: string): string {
  return `/tickets/${encodeURIComponent(key)}`;
}

export function filePath(key: string, name: string): string {
  return `${ticketPath(key)}/files/${encodeURIComponent(name)}`;
}

export function pullRequestLink({ key, release: { pullRequest } }: Run): Html | null {
  if (!pullRequest) return null;
  const text = `Pull request #${pullRequest.number}`;
  // The local forge has no pages, so this one shows its pull requests.
  return pullRequest.url.startsWith('file:')
    ? html`<a href="${ticketPath(key)}/pull-request">${text}</a>`
    : outsideLink(pullRequest.url, text);
}

/** Messages name a local pull request by its file, whose folder changes when a backup is restored elsewhere. */
export function withPullRequestLink(text: string, run: Run | null): string {
  const pullRequest = run?.release.pullRequest;
  if (!run || !pullRequest?.url.startsWith('file:')) return text;
  const link = `[Pull request #${pullRequest.number}](${ticketPath(run.key)}/pull-request)`;
  return text.replace(/file:\/\/\S+\.md/g, (url) =>
    basename(url) === basename(pullRequest.url) ? link : url,
  );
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
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  const hours = seconds / 3600;
  return hours < 48 ? `${hours.toFixed(1)} h` : `${Math.floor(hours / 24)} days`;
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

/** A plan or a review, with a link to its file. `content` is null for one that is no longer kept. */
export function documentFold(
  { key, id, name, isOpen }: { key: string; id: string; name: string; isOpen: boolean },
  title: Html,
  content: Html | null,
): Html {
  return html`<details id="${id}" class="card" ${isOpen && 'open'}>
    <summary>${title}</summary>
    ${content ?? nothing('It is no longer kept here. The ticket has it as an attachment.')}
    ${content && html`<p><a href="${filePath(key, name)}">${name}</a></p>`}
  </details>`;
}

export function refusal(title: string, text: string, back = '/'): Html {
  return layout(
    title,
    html`<h1>${title}</h1>
      <p id="refusal" role="alert">${inline(text)}</p>
      <p><a href="${back}">Go back</a></p>`,
  );
}
