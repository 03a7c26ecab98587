import { Idiomorph } from 'idiomorph';
import { restoreDrafts } from './drafts.ts';
import { appendOutput, isLiveOutput, scrollOutputToEnd } from './output.ts';
import { parsed, reasonIn, request, tell } from './request.ts';
import { showLocalTimes } from './times.ts';

const EVERY_MS = 2000;

let shownText = '';
let newestRequest = 0;

export function isLive(): boolean {
  return document.body.hasAttribute('data-live');
}

/** Ends when the token is refused, since each further request would have the browser ask for a login. */
export async function keepRefreshing(): Promise<void> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
    if (!document.hidden && (await refresh()) === 401) return;
  }
}

/** Fetches the page again and shows it. Gives the answer's status, or null if there was none. */
export async function refresh(): Promise<number | null> {
  const number = ++newestRequest;
  const response = await request(location.pathname + location.search);
  const text = response?.ok ? await response.text().catch(() => null) : null;
  // An answer that was overtaken would show the page as it was before a button was pressed.
  if (number !== newestRequest) return null;
  if (text === null) {
    const reason = response?.ok === false ? await reasonIn(response) : 'Lanekeeper does not answer.';
    tell('stale', `${reason} This page may be out of date.`);
  } else {
    tell('stale', null);
    if (text !== shownText) show(parsed(text));
    shownText = text;
  }
  return response?.status ?? null;
}

/** Changes only what differs, so that focus, scroll, selection, open folds and typed text stay. */
function show(next: Document): void {
  showLocalTimes(next);
  document.title = next.title;
  for (const id of ['top', 'main']) {
    const shown = document.getElementById(id);
    if (!shown) continue;
    void Idiomorph.morph(shown, next.getElementById(id), {
      callbacks: {
        beforeAttributeUpdated: (name) => name !== 'open',
        beforeNodeMorphed(old, fresh) {
          if (!isLiveOutput(old) || !isLiveOutput(fresh)) return !isTypedIn(old);
          appendOutput(old, fresh);
          return false;
        },
        afterNodeAdded: scrollOutputToEnd,
      },
    });
  }
  restoreDrafts();
}

function isTypedIn(node: Node): boolean {
  return node instanceof HTMLTextAreaElement || (node instanceof HTMLInputElement && node.type !== 'hidden');
}
