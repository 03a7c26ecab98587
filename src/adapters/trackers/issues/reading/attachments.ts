import { distinctBy } from '../../../../basics/lists.ts';
import { isOurAttachment, type Attachment } from '../../../../run/ticket.ts';
import { addressesOf } from '../addresses.ts';
import type { Board } from '../board.ts';
import { documentIn } from '../text/documents.ts';
import type { Post } from '../wire.ts';
import type { Remark } from './history.ts';
import { vouchedBody, type View } from './view.ts';

const IMAGE = /!\[[^\]\n]*\]\(<?([^\s)>]+)|<img\b[^>]*?\ssrc=["']([^"']+)/g;
const ADDRESS = /https?:\/\/[^\s)>"'\]]+|(?<=\]\()\/?attachments\/[^\s)]+/g;

export interface StoredDocument {
  id: string;
  name: string;
  digest: string;
  /** By their place in the document. */
  parts: Map<number, Remark>;
  isWhole: boolean;
}

/** The documents in our comments, with any that a kill left unfinished. */
export function documentsIn(remarks: Remark[]): StoredDocument[] {
  const documents = new Map<string, StoredDocument>();
  for (const remark of remarks) {
    if (remark.hidden?.is !== 'document') continue;
    const { name, digest, part, of } = remark.hidden;
    const id = `${digest} ${name}`;
    const parts = documents.get(id)?.parts ?? new Map<number, Remark>();
    if (!parts.has(part)) parts.set(part, remark);
    documents.set(id, { id, name, digest, parts, isWhole: parts.size === of });
  }
  return [...documents.values()];
}

export function textOf({ parts, digest }: StoredDocument): string | null {
  const inOrder = [...parts].toSorted(([a], [b]) => a - b).map(([, { visible }]) => visible);
  return documentIn(inOrder, digest);
}

/** Our documents, and the files in whatever text an agent may read. */
export function attachmentsOf(board: Board, view: View): Attachment[] {
  const { issue, entries, isTrusted, opener } = view;
  const remarks = entries.flatMap(({ remark, at, by }) => (remark ? { ...remark, at, by } : []));
  const documents = documentsIn(remarks)
    .filter(({ isWhole }) => isWhole)
    .map(({ id, name, parts }) => {
      const own = remarks.filter((remark) => [...parts.values()].includes(remark));
      // Anyone with write access can edit our comments. A plan edited after its approval must not count as approved.
      const times = own.map(({ at, createdAt, updatedAt }) => (updatedAt > createdAt ? updatedAt + 999 : at));
      return {
        id,
        name,
        at: Math.max(...times),
        serial: Math.max(...own.map((remark) => remark.id)),
        ...(own[0]?.url && { url: own[0].url }),
      };
    });
  const theirs = remarks.filter(({ hidden, by }) => hidden === null && by.kind === 'person');
  const files = isTrusted
    ? [
        ...filesIn(board, { ...issue, body: vouchedBody(view) }, opener.kind === 'person'),
        ...theirs.flatMap((post) => filesIn(board, post, true)),
      ]
    : [];
  // Only a comment of ours is a plan or a review, whatever a file is called.
  const uploads = distinctBy(files.toReversed(), ({ id }) => id).filter((file) => !isOurAttachment(file));
  return [...documents, ...uploads.toReversed()].toSorted((a, b) => a.at - b.at);
}

/** An upload never changes. Any other image could, after its hand-over, so an outsider's text gets none. */
function filesIn({ config, vendor }: Board, post: Post, isWriters: boolean): Attachment[] {
  const { pages } = addressesOf(config);
  const urlsAmong = (addresses: string[]): URL[] =>
    addresses
      .map((address) => address.replace(/^\/?attachments\//, `${pages}/attachments/`))
      .flatMap((address) => (URL.canParse(address, pages) ? new URL(address, pages) : []))
      .filter((url) => vendor.isOwnHost(url) && url.username === '' && url.password === '');
  const images = urlsAmong(
    Array.from(post.body.matchAll(IMAGE), ([, markdown, html]) => markdown ?? html ?? ''),
  );
  const linked = [...images, ...urlsAmong(post.body.match(ADDRESS) ?? [])]
    .filter((url) => vendor.isUpload(url) || (isWriters && images.includes(url)))
    .filter(({ pathname }) => !post.assets.some(({ uuid }) => pathname.endsWith(uuid)))
    .map(({ href, pathname }) => ({
      id: href,
      url: href,
      name: pathname.replace(/.*\//, ''),
      at: post.createdAt,
    }));
  const assets = post.assets.map(({ uuid, name, size, created_at: at }) => {
    const url = `${pages}/attachments/${uuid}`;
    return { id: url, url, name, size, at };
  });
  return [...assets, ...linked];
}
