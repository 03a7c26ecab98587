import { fileTypeFromBuffer } from 'file-type';

const MB = 1_000_000;
export const FILE_BYTES = 10 * MB;
/** In base64 this is 5 MB, the most that every model provider takes. */
const IMAGE_BYTES = 3.75 * MB;
export const TOO_LARGE = `larger than ${FILE_BYTES / MB} MB`;
export const TEXT = 'text/plain';

const IMAGES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

/** What a file is by its bytes, since names mislead. Otherwise why no agent gets it. */
export async function kindOf(bytes: Uint8Array): Promise<{ mediaType: string } | { why: string }> {
  if (bytes.length > FILE_BYTES) return { why: TOO_LARGE };
  const { mime = '' } = (await fileTypeFromBuffer(bytes)) ?? {};
  if (IMAGES.includes(mime) && bytes.length > IMAGE_BYTES)
    return { why: `an image larger than ${IMAGE_BYTES / MB} MB` };
  if (IMAGES.includes(mime) || mime === 'application/pdf') return { mediaType: mime };
  // An archive, or text in UTF-16, could carry a credential past redaction.
  return bytes.includes(0) ? { why: 'not an image, a PDF or UTF-8 text' } : { mediaType: TEXT };
}
