/** Tickets and command output are other people's text, and must not steer the reader's terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, '');
}
