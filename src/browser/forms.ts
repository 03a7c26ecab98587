import { dropSentDrafts } from './drafts.ts';
import { isLive, refresh } from './refresh.ts';
import { reasonIn, request, tell } from './request.ts';

const NO_ANSWER = 'Lanekeeper does not answer, so this may not have been done. Try again when it is back.';

/** Posts forms without leaving the page, so that a refusal or an outage loses nothing that was typed. */
export function sendFormsInPlace(): void {
  // By the second click of a double click, another button may stand in the same place.
  document.addEventListener('click', (event) => {
    if (event.detail > 1 && event.target instanceof HTMLButtonElement) event.preventDefault();
  });
  document.addEventListener('submit', (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || form.method !== 'post') return;
    event.preventDefault();
    const { body } = document;
    if (body.ariaBusy === 'true') return;
    body.ariaBusy = 'true';
    void send(form).finally(() => (body.ariaBusy = null));
  });
}

async function send(form: HTMLFormElement): Promise<void> {
  tell('failed', null);
  const fields = new FormData(form);
  const response = await request(form.getAttribute('action') ?? '', {
    method: 'POST',
    body: fields,
    // A live page stays where it is. Any other goes where the answer leads.
    redirect: isLive() ? 'manual' : 'follow',
  });
  if (response === null) return tell('failed', NO_ANSWER);
  if (response.redirected || response.type === 'opaqueredirect') {
    dropSentDrafts(form, fields);
    if (response.redirected) return location.assign(response.url);
  } else tell('failed', await reasonIn(response));
  if (isLive() && response.status !== 401) await refresh();
}
