/** A cache that forgets its least recently used entries once their sizes add up to more than `capacity`. */
export class Recent<Value> {
  readonly #entries = new Map<string, { value: Value; size: number }>();
  #free: number;

  constructor(capacity: number) {
    this.#free = capacity;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    if (entry !== undefined) this.set(key, entry.value, entry.size);
    return entry?.value;
  }

  set(key: string, value: Value, size = 1): void {
    this.delete(key);
    this.#entries.set(key, { value, size });
    this.#free -= size;
    for (const oldest of this.#entries.keys()) {
      if (this.#free >= 0) break;
      this.delete(oldest);
    }
  }

  delete(key: string): void {
    this.#free += this.#entries.get(key)?.size ?? 0;
    this.#entries.delete(key);
  }
}
