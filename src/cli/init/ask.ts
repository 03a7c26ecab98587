import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import type { Terminal } from '../terminal.ts';

/** Undefined with no terminal, or for an empty answer. */
export async function ask(
  { stdin, stderr, signal }: Terminal,
  question: string,
): Promise<string | undefined> {
  if (!stderr.isTTY) return undefined;
  const input = stdin();
  if (!('isTTY' in input && input.isTTY)) return undefined;
  const output = new Writable({
    write(chunk: Buffer, _encoding, done) {
      stderr.write(chunk.toString());
      done();
    },
  });
  const lines = createInterface({ input, output, terminal: false });
  const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  try {
    return (await Promise.race([lines.question(`${question} `, { signal }), closed])).trim() || undefined;
  } finally {
    lines.close();
  }
}
