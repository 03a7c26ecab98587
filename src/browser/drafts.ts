type Field = HTMLInputElement | HTMLTextAreaElement;

function isDraft(target: unknown): target is Field {
  const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  return isField && target.hasAttribute('data-draft');
}

function keyOf({ id }: Field): string {
  return `draft ${location.pathname.toLowerCase()} ${id}`;
}

function draftsIn(root: ParentNode): Field[] {
  return [...root.querySelectorAll('[data-draft]')].filter(isDraft);
}

/** What is typed into a `data-draft` field outlasts a reload, for as long as the tab is open. */
export function keepDrafts(): void {
  document.addEventListener('input', ({ target }) => {
    if (isDraft(target)) sessionStorage.setItem(keyOf(target), target.value);
  });
  restoreDrafts();
}

export function restoreDrafts(): void {
  for (const field of draftsIn(document)) {
    if (field.value === '') field.value = sessionStorage.getItem(keyOf(field)) ?? '';
  }
}

/** Leaves a field that was typed in again while the form was on its way. */
export function dropSentDrafts(form: HTMLFormElement, sent: FormData): void {
  for (const field of draftsIn(form)) {
    if (field.value !== sent.get(field.name)) continue;
    field.value = '';
    sessionStorage.removeItem(keyOf(field));
  }
}
