import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { messageOf, UsageError } from '../basics/errors.ts';

const MAX_FILE_MIB = 4;
const MAX_FILE_BYTES = MAX_FILE_MIB * 1024 * 1024;

const READ_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist. Check the path.',
  EISDIR: 'is a folder. Give the path of a file.',
  EACCES: 'may not be read by this user. Check its permissions.',
};

/** UTF-8, with or without a byte-order mark. */
export function decodeText(bytes: Uint8Array, name: string): string {
  if (bytes.length > MAX_FILE_BYTES) {
    throw new UsageError(`${name} is larger than the limit of ${MAX_FILE_MIB} MiB. Shorten it.`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new UsageError(`${name} is not UTF-8 text. Save it again with the encoding UTF-8.`, { cause });
  }
}

export async function readText(file: string): Promise<string> {
  return decodeText(await readBytes(file, MAX_FILE_BYTES), file);
}

/** `end` is inclusive, so this reads just enough to know that a file is past the limit. */
export function readBytes(file: string, limit: number): Promise<Buffer> {
  return buffer(createReadStream(file, { end: limit })).catch((cause: unknown) => {
    const code = cause instanceof Error && 'code' in cause ? String(cause.code) : '';
    throw new UsageError(`${file} ${READ_FAULTS[code] ?? `cannot be read: ${messageOf(cause)}`}`, { cause });
  });
}
