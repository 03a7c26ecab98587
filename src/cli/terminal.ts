import type { Readable } from 'node:stream';
import { printable } from '../app/printable.ts';
import type { CommandRuntime, Output, Runtime } from '../app/runtime.ts';

/** All that a command takes from its process. */
export interface Terminal extends Runtime {
  stdin: () => Readable;
  stdout: Output;
}

export type CommandTerminal = Terminal & CommandRuntime;

export type JsonOption = { json?: true };

export const EXIT = { ok: 0, failed: 1, usage: 2, needsPerson: 3, unavailable: 4 } as const;

/** A result as one JSON document if that was asked for, and else as text. */
export function printResult({ stdout }: Terminal, { json }: JsonOption, data: unknown, text: string): void {
  stdout.write(json ? `${JSON.stringify(data, null, 2)}\n` : printable(text));
}

export function columns(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_cell, index) =>
    rows.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), 0),
  );
  return rows
    .map(
      (row) =>
        `${row
          .map((cell, index) => cell.padEnd(widths[index] ?? 0))
          .join('  ')
          .trimEnd()}\n`,
    )
    .join('');
}
