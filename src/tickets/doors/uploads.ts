import { UsageError } from '../../basics/errors.ts';
import type { Redact } from '../../redaction/redact-all.ts';
import { isOurAttachment, type Upload } from '../../run/ticket.ts';
import { kindOf, TEXT } from '../attached-file.ts';

/** Refuses at once a file that no agent would get. Text is redacted before it is stored, as a ticket's is. */
export async function checkedUploads(uploads: Upload[], redact: Redact): Promise<Upload[]> {
  const checked: Upload[] = [];
  for (const { name: given, bytes } of uploads) {
    const name = given.replace(/^.*[/\\]/s, '').replace(/\p{Cc}/gu, '');
    const refusal = (why: string, fix: string): UsageError =>
      new UsageError(`${name} cannot be attached: it is ${why}. ${fix}`);
    if (!/[^.]/.test(name) || Buffer.byteLength(name) > 255)
      throw refusal('not a usable name for a file', 'Rename it.');
    if (isOurAttachment({ name })) throw refusal("named like one of Lanekeeper's own files", 'Rename it.');
    if (checked.some((other) => other.name === name))
      throw refusal('the second file of that name', 'Rename one of them.');
    const kind = await kindOf(bytes);
    if ('why' in kind) throw refusal(kind.why, 'Attach the part that matters, as text or an image.');
    checked.push({
      name,
      bytes: kind.mediaType === TEXT ? Buffer.from(redact(new TextDecoder().decode(bytes))) : bytes,
    });
  }
  return checked;
}
