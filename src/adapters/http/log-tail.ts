const LOG_TAIL_CHARACTERS = 1_000_000;

/** A job's log can be larger than our whole memory budget. */
export async function tailOf({ body }: Response): Promise<string> {
  let tail = '';
  for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    tail += chunk;
    if (tail.length > 2 * LOG_TAIL_CHARACTERS) tail = tail.slice(-LOG_TAIL_CHARACTERS);
  }
  return tail.slice(-LOG_TAIL_CHARACTERS);
}
