import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import * as z from 'zod';
import { ServiceError } from '../../../basics/errors.ts';

const StoredPull = z.object({
  number: z.int(),
  branch: z.string(),
  base: z.string(),
  state: z.enum(['open', 'merged', 'closed']),
  head: z.string(),
  draft: z.boolean().optional(),
  labels: z.array(z.string()).optional(),
  reviewers: z.array(z.string()).optional(),
  gate: z.object({ state: z.string(), description: z.string(), commit: z.string() }).optional(),
  replies: z.array(z.object({ marker: z.string(), body: z.string() })).optional(),
  title: z.string(),
  body: z.string(),
});
export type StoredPull = z.infer<typeof StoredPull>;

const LAYOUT = /^---\r?\n(?<facts>.*?)\r?\n---\s+# (?<title>[^\r\n]*)(?:\r?\n){0,2}(?<body>.*?)(?:\r?\n)?$/s;

function fileName({ number, branch }: Pick<StoredPull, 'number' | 'branch'>): string {
  return `${number}-${branch.replace(/[^\w.-]+/g, '-').slice(0, 100)}.md`;
}

/** One repository's pull requests, as Markdown with front matter. Names carry number and branch, so few are read. */
export class PullRequestFiles {
  readonly dir: string;
  /** The numbers of those that were open when last read or saved. */
  readonly knownOpen = new Set<number>();
  #lastOperation: Promise<unknown> = Promise.resolve();

  constructor(dir: string) {
    this.dir = dir;
  }

  /** Every operation reads a file and may write it back, and tickets share files. */
  withLock<Result>(operation: () => Promise<Result>): Promise<Result> {
    const result = this.#lastOperation.then(operation, operation);
    this.#lastOperation = result;
    return result;
  }

  pathOf(pull: StoredPull): string {
    return join(this.dir, fileName(pull));
  }

  async nextNumber(): Promise<number> {
    return ((await this.#list())[0]?.number ?? 0) + 1;
  }

  async find(number: number): Promise<StoredPull | null> {
    const entry = (await this.#list()).find((listed) => listed.number === number);
    return entry === undefined ? null : this.#read(entry.name);
  }

  /** Newest first. */
  async from(branch: string): Promise<StoredPull[]> {
    const entries = (await this.#list()).filter(({ name, number }) => name === fileName({ number, branch }));
    const pulls = await Promise.all(entries.map(({ name }) => this.#read(name)));
    return pulls.filter((pull) => pull.branch === branch);
  }

  async save(pull: StoredPull): Promise<void> {
    const { title, body, ...facts } = pull;
    const draft = join(this.dir, `.${randomUUID()}.tmp`);
    await mkdir(this.dir, { recursive: true });
    await writeFile(draft, `---\n${stringify(facts)}---\n\n# ${title}\n\n${body}\n`, { flush: true });
    await rename(draft, this.pathOf(pull));
    this.#noted(pull);
  }

  #noted(pull: StoredPull): StoredPull {
    if (pull.state === 'open') this.knownOpen.add(pull.number);
    else this.knownOpen.delete(pull.number);
    return pull;
  }

  async #list(): Promise<{ name: string; number: number }[]> {
    return (existsSync(this.dir) ? await readdir(this.dir) : [])
      .filter((name) => /^\d+-.*\.md$/.test(name))
      .map((name) => ({ name, number: Number.parseInt(name, 10) }))
      .toSorted((a, b) => b.number - a.number);
  }

  async #read(name: string): Promise<StoredPull> {
    const path = join(this.dir, name);
    const { facts = '', title, body } = LAYOUT.exec((await readFile(path, 'utf8')).trimStart())?.groups ?? {};
    try {
      return this.#noted(StoredPull.parse({ ...z.looseObject({}).parse(parse(facts)), title, body }));
    } catch (cause) {
      const message = `${path} is not a pull request. Restore its front matter and heading, or delete it.`;
      throw new ServiceError('forge', 'permanent', message, { cause });
    }
  }
}
