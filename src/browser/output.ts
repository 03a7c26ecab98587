/** Beyond this many lines the oldest go, but only while nobody is reading them. */
const LINES_KEPT = 5000;
const NEAR_END_PIXELS = 8;

/** A running agent's output. The server sends the newest lines, each numbered in `data-line`. */
export function isLiveOutput(node: Node): node is HTMLElement {
  return node instanceof HTMLElement && node.hasAttribute('data-from');
}

export function scrollOutputToEnd(within: Node): void {
  if (!(within instanceof Element)) return;
  for (const output of within.querySelectorAll('[data-from]')) output.scrollTop = output.scrollHeight;
}

/** It follows the end unless the reader has scrolled up or selected something. */
export function appendOutput(output: HTMLElement, fresh: HTMLElement): void {
  const selection = getSelection();
  const isSelected = selection?.isCollapsed === false && selection.containsNode(output, true);
  const isAtEnd = output.scrollHeight - output.scrollTop - output.clientHeight < NEAR_END_PIXELS;

  if (Number(fresh.dataset.from) > Number(output.dataset.to)) output.append('… lines left out …\n');
  const shown = new Map([...output.children].map((line) => [line.getAttribute('data-line'), line]));
  for (const line of fresh.querySelectorAll('[data-line]')) {
    const old = shown.get(line.getAttribute('data-line'));
    if (!old) output.append(line);
    // Later lines can show that an earlier one is part of a credential.
    else if (old.textContent !== line.textContent) old.replaceWith(line);
  }
  output.dataset.to = fresh.dataset.to;

  if (isSelected || !isAtEnd) return;
  while (output.childNodes.length > LINES_KEPT) output.firstChild?.remove();
  output.scrollTop = output.scrollHeight;
}
