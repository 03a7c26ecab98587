import { html } from 'hono/html';
import { quoted } from '../../../basics/quoted.ts';
import { forgeIn, laneIn, repositoryIn, type RunContext } from '../../../branches/context.ts';
import { redactOwn } from '../../../redaction/redact-all.ts';
import { layout, type Html, type Surround } from '../../layout.ts';
import { prose } from '../markdown.ts';
import { badge, section, ticketPath } from '../parts.ts';

const FOLD = /^<details><summary>(.*)<\/summary>$([^]*?)^<\/details>$/m;
const COMMENT_LINE = /^<!--.*-->$/gm;
const TONES = { open: 'busy', merged: 'good', closed: 'bad' } as const;

/** A pull request of the local forge, which is otherwise only a file. */
export async function pullRequestPage(
  context: RunContext,
  number: number,
  surround: Surround,
): Promise<Html> {
  const { run, redact } = context;
  const repository = await repositoryIn(context);
  const { title, body, state } = await forgeIn(context, repository).pullRequest(number);
  const { base } = laneIn(context);
  const branch = run.build.work?.laneBranch;
  return layout(
    `Pull request #${number}`,
    html`<h1><span class="quiet">Pull request #${number}</span> ${redactOwn(title, redact)}</h1>
      <p class="facts">
        ${badge(state, TONES[state])}
        ${branch && html`<span><code>${branch}</code> → <code>${base}</code></span>`}
        <a href="${ticketPath(run.key)}#change">The diff, and the rest of ${run.key}</a>
      </p>
      ${state === 'open' && branch && section('merging', 'To merge it', merging(redact(repository.url), branch, base))}
      ${section('description', 'Description', html`<div class="card">${description(redactOwn(body, redact))}</div>`)}`,
    { surround },
  );
}

function merging(url: string, branch: string, base: string): Html {
  const [from, to] = [branch, base].map((name) => (/^[\w./-]+$/.test(name) ? name : quoted(name)));
  const commands = [
    'git fetch origin',
    `git switch ${to}`,
    `git merge origin/${to}`,
    `git merge --no-ff --no-edit origin/${from}`,
    `git push origin ${to}`,
  ];
  return html`<div class="card">
    <p>
      Run these in your own checkout, whose origin is <code>${url}</code>. Lanekeeper sees the merge and
      closes the ticket.
    </p>
    <pre class="typed">${commands.join('\n')}</pre>
  </div>`;
}

/** Its folds are the only HTML that is kept. Splitting gives the text before a fold, its title and its content in turn. */
function description(body: string): Html[] {
  const parts = body.replace(COMMENT_LINE, '').split(FOLD);
  return parts.flatMap((part, index) => {
    if (index % 3 === 0) return part.trim() === '' ? [] : prose(part);
    return index % 3 === 1
      ? html`<details>
          <summary>${part}</summary>
          ${prose(parts[index + 1] ?? '')}
        </details>`
      : [];
  });
}
