import { html } from 'hono/html';
import { LRUCache } from 'lru-cache';
import { digest } from '../../basics/digest.ts';
import { messageOf } from '../../basics/errors.ts';
import { repositoryIn } from '../../branches/context.ts';
import { diffOfWork } from '../../branches/own-diff.ts';
import type { FileChange } from '../../ports/file-change.ts';
import type { Work } from '../../run/parts/build.ts';
import type { Run } from '../../run/run.ts';
import type { Services } from '../../steps/support/context.ts';
import type { Html } from '../layout.ts';
import { nothing } from './parts.ts';

const LINES_SHOWN = 3000;
const LINE_CHARACTERS = 1000;
const FILES_OPEN = 5;
const DIFFS_KEPT = 8;
const LINE_CLASSES: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'hunk' };

/** The ticket's own change, as the gates see it. An open page asks every few seconds, so the last few are kept. */
export function diffsOf(signal: AbortSignal): (services: Services, run: Run) => Promise<Html> {
  const kept = new LRUCache<string, Awaited<Html>>({ max: DIFFS_KEPT });
  return async (services, run) => {
    if (run.build.work === null) return nothing('No code has been written yet.');
    const id = digest([run.id, run.build.work]);
    try {
      const diff = kept.get(id) ?? (await drawn(services, run, run.build.work, signal));
      kept.set(id, diff);

      return diff;
    } catch (error) {
      return nothing(`The diff cannot be shown. ${services.redact(messageOf(error))}`);
    }
  };
}

async function drawn(services: Services, run: Run, work: Work, signal: AbortSignal): Promise<Awaited<Html>> {
  const context = { ...services, run, signal };
  const diff = await diffOfWork(context, await repositoryIn(context), work);
  if (!diff?.changes.length) return nothing('Nothing is committed yet.');
  let room = LINES_SHOWN;
  const files = diff.changes.map((change, index) => {
    const lines = room > 0 ? hunksIn(services.redact(change.patch)) : null;
    const shown = lines?.slice(0, room) ?? [];
    room -= shown.length;
    return file(change, shown, { isOpen: index < FILES_OPEN, isCut: shown.length !== lines?.length });
  });
  return html`${files}`;
}

function hunksIn(patch: string): string[] {
  const start = patch.search(/^@@/m);
  return start < 0 ? [] : patch.slice(start).trimEnd().split('\n');
}

function file(
  change: FileChange,
  lines: string[],
  { isOpen, isCut }: { isOpen: boolean; isCut: boolean },
): Html {
  const { path, oldPath, status, kind, added, removed } = change;
  const rows = lines.map((line) => {
    const text = line.length > LINE_CHARACTERS ? `${line.slice(0, LINE_CHARACTERS)}…` : line;
    return html`<span class="${LINE_CLASSES[line.charAt(0)]}">${`${text}\n`}</span>`;
  });
  return html`<details id="diff-${digest(path)}" class="card" ${isOpen && 'open'}>
    <summary>
      <code>${oldPath !== path && `${oldPath} → `}${path}</code>
      <span class="quiet">${status}, ${kind === 'text' ? `+${added.length} −${removed.length}` : kind}</span>
    </summary>
    ${rows.length > 0 && html`<div class="diff" tabindex="0" role="group" aria-label="Changes to ${path}"><pre>${rows}</pre></div>`}
    ${isCut && nothing(`The page shows ${LINES_SHOWN} lines of a diff. The rest is on the ticket's branch.`)}
  </details>`;
}
