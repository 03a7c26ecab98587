import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import {
  approveTicket,
  cancelTicket,
  commentOnTicket,
  editTicket,
  printTicket,
  submitTicket,
} from '../../app/commands/tickets.ts';
import { decodeText, readBytes, readText } from '../../config/read-text.ts';
import { FILE_BYTES } from '../../tickets/attached-file.ts';
import type { CommandTerminal } from '../terminal.ts';

export async function submit(
  cli: CommandTerminal,
  file: string,
  options: { attach?: string[] },
): Promise<void> {
  const { key, duplicate } = await submitTicket(cli, async () => ({
    ...(await ticketFile(cli, file)),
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

export async function edit(cli: CommandTerminal, key: string, file: string | undefined): Promise<void> {
  if (file === undefined) cli.stdout.write(await printTicket(cli, key));
  else cli.stderr.write(`${await editTicket(cli, key, () => ticketFile(cli, file))} is saved.\n`);
}

export async function cancel(cli: CommandTerminal, key: string): Promise<void> {
  cli.stderr.write(`${await cancelTicket(cli, key)} is cancelled. A pull request that it has stays open.\n`);
}

async function ticketFile(cli: CommandTerminal, file: string): Promise<{ name: string; text: string }> {
  const name = file === '-' ? 'standard input' : resolve(cli.cwd, file);
  return { name, text: file === '-' ? decodeText(await buffer(cli.stdin()), name) : await readText(name) };
}
