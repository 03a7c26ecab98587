import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { approveTicket, commentOnTicket, submitTicket } from '../../app/commands/tickets.ts';
import { decodeText, readBytes, readText } from '../../config/read-text.ts';
import { FILE_BYTES } from '../../tickets/attached-file.ts';
import type { CommandTerminal } from '../terminal.ts';

export async function submit(
  cli: CommandTerminal,
  file: string,
  options: { attach?: string[] },
): Promise<void> {
  const name = file === '-' ? 'standard input' : resolve(cli.cwd, file);
  const { key, duplicate } = await submitTicket(cli, async () => ({
    name,
    text: file === '-' ? decodeText(await buffer(cli.stdin()), name) : await readText(name),
    attachments: await Promise.all(
      (options.attach ?? []).map(async (path) => ({
        name: path,
        bytes: await readBytes(resolve(cli.cwd, path), FILE_BYTES),
      })),
    ),
  }));
  if (duplicate) cli.stderr.write('This ticket was submitted before, so nothing new is filed.\n');
  cli.stdout.write(`${key}\n`);
}

export async function approve(cli: CommandTerminal, key: string): Promise<void> {
  cli.stderr.write(`Your approval is on ${await approveTicket(cli, key)}.\n`);
}

export async function comment(cli: CommandTerminal, key: string, words: string[]): Promise<void> {
  cli.stderr.write(`Your comment is on ${await commentOnTicket(cli, key, words.join(' '))}.\n`);
}
