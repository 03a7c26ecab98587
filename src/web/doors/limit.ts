import type { MiddlewareHandler } from 'hono';

const MIB = 1024 * 1024;
const TEXT_MIB = 1;
const WITH_FILES_MIB = 20;

/** A sender that is cut off while it writes never sees the refusal, so this much is read and thrown away. */
const DRAINED_MIB = 32;

/** Counts what arrives. Hono's own limit fails on a chunked body unless Node's global Request is replaced. */
export function limitBody(limitMib = TEXT_MIB): MiddlewareHandler {
  return async (c, next) => {
    const { body, url, method, headers } = c.req.raw;
    if (body === null) return next();
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    const arriving: AsyncIterable<Uint8Array> = body.values({ preventCancel: true });
    for await (const chunk of arriving) {
      bytes += chunk.length;
      if (bytes <= limitMib * MIB) chunks.push(chunk);
      else if (bytes > DRAINED_MIB * MIB) break;
    }
    if (bytes > limitMib * MIB) {
      const text = `The body is larger than the limit of ${limitMib} MiB. Shorten it.\n`;
      return c.text(text, 413, { Connection: 'close' });
    }
    c.req.raw = new Request(url, { method, headers, body: Buffer.concat(chunks) });
    return next();
  };
}

export const limitForm: MiddlewareHandler = (c, next) =>
  limitBody(hasFiles(c.req.raw) ? WITH_FILES_MIB : TEXT_MIB)(c, next);

export function hasFiles({ headers }: Request): boolean {
  return headers.get('content-type')?.startsWith('multipart/') === true;
}
