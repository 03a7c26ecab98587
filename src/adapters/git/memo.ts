const LIFETIME_MS = 5000;

/** Answers about commit ids never change. They are kept briefly, since the steps of one run ask the same things. */
export class Memo<T> {
  readonly #answers = new Map<string, T>();

  async get(key: string, ask: () => Promise<T>): Promise<T> {
    const known = this.#answers.get(key);
    if (known !== undefined) return known;
    const answer = await ask();
    this.set(key, answer);
    return answer;
  }

  clear(): void {
    this.#answers.clear();
  }

  has(key: string): boolean {
    return this.#answers.has(key);
  }

  set(key: string, answer: T): void {
    if (this.#answers.size === 0) setTimeout(() => this.#answers.clear(), LIFETIME_MS).unref();
    this.#answers.set(key, answer);
  }
}
