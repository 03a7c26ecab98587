import { addAttachment } from 'jira.js/cloud';
import type { Attachment, Upload } from '../../../run/ticket.ts';
import type { Site } from './api/site.ts';
import type { Issue } from './api/wire.ts';
import type { ConfiguredSite } from './configured-site.ts';

export function ensureAttached(site: Site, key: string, { name, bytes }: Upload): Promise<void> {
  return site.http.retrying(async () => {
    const { fields } = await site.issue(key, ['attachment']);
    if (fields.attachment.some(({ filename }) => filename === name)) return;
    await addAttachment(site.http, { issueIdOrKey: key, attachments: { filename: name, content: bytes } });
  });
}

/** Oldest first. */
export function attachmentsOf({ catalogue: { browseUrl } }: ConfiguredSite, { fields }: Issue): Attachment[] {
  return fields.attachment
    .map(({ id, filename: name, created: at, size }) => ({
      id,
      name,
      at,
      ...(size && { size }),
      ...(browseUrl && { url: `${browseUrl}/secure/attachment/${id}/${encodeURIComponent(name)}` }),
    }))
    .toSorted((a, b) => a.at - b.at || Number(a.id) - Number(b.id));
}
