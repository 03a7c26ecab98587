/** Undefined when `work` throws, for a caller to whom every failure means the same. */
export function unlessThrown<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
