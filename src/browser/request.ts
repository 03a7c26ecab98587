/** Long enough for a ticket with attachments to reach a slow tracker. */
const POST_MS = 120_000;
const GET_MS = 15_000;

export const TOKEN_CHANGED = 'The token has changed. Reload the page, and sign in with the new one.';

/** Null when Lanekeeper does not answer. */
export function request(path: string, init: RequestInit = {}): Promise<Response | null> {
  const signal = AbortSignal.timeout(init.method === 'POST' ? POST_MS : GET_MS);
  // Without the login that the page's own address may hold, which fetch refuses.
  return fetch(location.origin + path, { ...init, signal, headers: { Accept: 'text/html' } }).catch(
    () => null,
  );
}

/** What a refusal says, whether it is a page or plain text. */
export async function reasonIn(response: Response): Promise<string> {
  if (response.status === 401) return TOKEN_CHANGED;
  const text = await response.text().catch(() => '');
  if (!response.headers.get('content-type')?.startsWith('text/html')) return text || response.statusText;
  return parsed(text).getElementById('refusal')?.textContent ?? response.statusText;
}

export function parsed(html: string): Document {
  return new DOMParser().parseFromString(html, 'text/html');
}

/** `stale` is about the page as a whole, and `failed` about the last button that was pressed. Null hides it. */
export function tell(id: 'stale' | 'failed', text: string | null): void {
  const notice = document.getElementById(id);
  if (!notice) return;
  notice.hidden = text === null;
  if (notice.textContent !== text) notice.textContent = text;
}
