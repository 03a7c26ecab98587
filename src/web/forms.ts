import { HTTPException } from 'hono/http-exception';
import { hasFiles } from './doors/limit.ts';

export type Form = FormData | URLSearchParams;

/** A script may send its fields with no content type. */
export async function formIn(request: Request): Promise<Form> {
  if (!hasFiles(request)) return new URLSearchParams(await request.text());
  return request.formData().catch(() => {
    const message = 'The body is not valid multipart/form-data. Send the form again.\n';
    throw new HTTPException(400, { message });
  });
}
