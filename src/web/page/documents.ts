import { html } from 'hono/html';
import { Review } from '../../gates/critic/review-score.ts';
import type { RunEvent, Store } from '../../ports/store.ts';
import { planProse, readPlan } from '../../reports/plan.ts';
import { placeOf } from '../../run/finding.ts';
import type { ReviewEntry } from '../../run/parts/history.ts';
import type { Run } from '../../run/run.ts';
import type { Html } from '../layout.ts';
import { prose } from './markdown.ts';
import { badge, filePath, nothing } from './parts.ts';

const GONE = 'It is no longer kept here. The ticket has it as an attachment.';
const VERDICT_TONES = { pass: 'good', fail: 'bad', escalate: 'warn' } as const;
const SEVERITY_TONES = { blocking: 'bad', important: 'warn', suggestion: 'plain' } as const;

type Shelf = Pick<Store, 'artefact'>;

function fold(key: string, name: string, isOpen: boolean, title: Html, content: Html | null): Html {
  return html`<details id="${name}" class="card" ${isOpen && 'open'}>
    <summary>${title}</summary>
    ${
      content
        ? html`${content}
            <p><a href="${filePath(key, name)}">${name}</a></p>`
        : nothing(GONE)
    }
  </details>`;
}

/** Newest first. */
export function planVersions(store: Shelf, run: Run, events: RunEvent[]): Promise<Html[]> {
  const attached = events
    .map(({ data }) => String(data.artefact))
    .filter((name) => /-plan-v\d+\.md$/.test(name));
  const names = [
    ...new Set([...attached, ...(run.planning.plan ? [run.planning.plan.name] : [])]),
  ].toReversed();
  return Promise.all(
    names.map(async (name) => {
      const text = await store.artefact(run.id, name);
      const plan = text === null ? null : readPlan(text);
      const isCurrent = name === run.planning.plan?.name;
      const standing = isCurrent ? run.decisions.approval && badge('approved', 'good') : badge('replaced');
      const title = html`<strong>Plan ${/v\d+(?=\.md$)/.exec(name)?.[0]}</strong> ${standing}`;
      const content = text === null ? null : prose(plan ? planProse(plan) : text);
      return fold(run.key, name, isCurrent && run.history.reviews.length === 0, title, content);
    }),
  );
}

/** Newest first. A panel's members share one report. */
export function reviews(store: Shelf, run: Run): Promise<Html[]> {
  const names = [...new Set(run.history.reviews.map(({ name }) => name))].toReversed();
  const lastGraded = run.history.reviews.findLast(({ total }) => total !== null)?.name;
  return Promise.all(
    names.map(async (name, index) => {
      const entries = run.history.reviews.filter((entry) => entry.name === name);
      const graded = await store.artefact(run.id, `${name}.json`);
      const report = graded === null ? await store.artefact(run.id, name) : null;
      const content =
        graded === null
          ? report === null
            ? null
            : prose(report)
          : grading(Review.parse(JSON.parse(graded)));
      const title = html`${graded === null && report !== null && html`<span class="quiet">Panel:</span> `}${entries.map(verdictOf)}
        <span class="quiet"
          >round ${entries[0]?.round}, commit <code>${entries[0]?.commit.slice(0, 8)}</code></span
        >`;
      const isDecisive = index === 0 && entries.some(({ verdict }) => verdict !== 'pass');
      return fold(run.key, name, isDecisive || name === lastGraded, title, content);
    }),
  );
}

function verdictOf({ reviewer, verdict, total }: ReviewEntry): Html {
  return html`<strong>${reviewer}</strong>
    ${badge(total === null ? verdict : `${verdict} ${total}/10`, VERDICT_TONES[verdict])} `;
}

function grading({ scores, total, threshold, reasons, escalate, criteria, findings }: Review): Html {
  const rows = scores.map(
    ({ name, given, capped, max, floor }) =>
      html`<tr>
        <th scope="row">${name}</th>
        <td>${given}/${max}</td>
        <td class="${capped < floor && 'short'}">${capped}/${max}</td>
        <td>${floor}</td>
      </tr>`,
  );
  return html`${escalate !== null && prose(`**The critic asks for a person.** ${escalate}`)}
    ${
      rows.length > 0 &&
      html`<table class="scores">
        <tr>
          <th scope="col">Dimension</th>
          <th scope="col">Given</th>
          <th scope="col">After caps</th>
          <th scope="col">Needs</th>
        </tr>
        ${rows}
        <tr>
          <th scope="row">Total</th>
          <td></td>
          <td class="${total < threshold && 'short'}">${total}/10</td>
          <td>${threshold}</td>
        </tr>
      </table>`
    }
    ${reasons.length > 0 && html`<p class="quiet">${reasons.join(' ')}</p>`}
    <ul class="points">
      ${findings.map((finding) => html`<li>${badge(finding.severity, SEVERITY_TONES[finding.severity])} ${finding.file !== undefined && html`<code>${placeOf(finding)}</code>`} ${prose(finding.text)}</li>`)}
      ${criteria.map(({ id, text, met, evidence }) => html`<li>${badge(`${id} ${met ? 'met' : 'not met'}`, met ? 'good' : 'bad')} ${text} <span class="quiet">${evidence}</span></li>`)}
    </ul>`;
}
