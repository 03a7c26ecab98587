import { LRUCache } from 'lru-cache';
import { ServiceError } from '../../basics/errors.ts';
import { distinctBy } from '../../basics/lists.ts';
import { shorten } from '../../basics/markdown.ts';
import type { LineNote, Remark, Reply } from '../../ports/forge.ts';
import type { Note } from '../../ports/tracker.ts';
import { isRefusal } from '../http/faults.ts';
import { markerIn, markerLine } from './text.ts';

/** The lowest limit among the forges. */
const COMMENT_LIMIT = 30_000;
/** A revision can miss an edit, a resolved thread or a change of someone's access. */
const LOOKS_BETWEEN_READS = 5;
const CACHED_CHARACTERS = 2_000_000;

export interface Account {
  id: string;
  name: string;
  isBot: boolean;
  mayWrite(): Promise<boolean>;
}

/** A remark as the forge has it, whoever wrote it. */
export interface Posted extends Omit<Remark, 'author' | 'by'> {
  account: Account;
}

export const IN_MAIN_CONVERSATION = {
  thread: null,
  file: null,
  line: null,
  isSettled: false,
  requestsChanges: false,
};

/** A vendor's plain calls for what is said on a pull request. */
export interface ConversationApi {
  /** The id of the account that we act as. Null when the forge will not say. */
  ownAccount(): Promise<string | null>;
  /** Without those of deleted accounts, and without drafts. */
  remarks(number: number): Promise<Posted[]>;
  postComment(number: number, body: string): Promise<void>;
  postReply(number: number, thread: string, body: string): Promise<void>;
  postOnLine(number: number, place: Omit<LineNote, keyof Note>, body: string): Promise<void>;
  /** Disarms Markdown that the forge would act on. */
  escape?(markdown: string): string;
}

/** The forge has turned down this very request, and would again. */
export function isDeclined(error: unknown): error is ServiceError {
  return isRefusal(error) || (error instanceof ServiceError && error.kind === 'permanent');
}

/** Decides whose comments count and which are our own, and posts each comment once. */
export class Conversations {
  readonly #api: ConversationApi;
  readonly #bots: string[];
  readonly #recent = new LRUCache<number, { revision: string; looks: number; remarks: Remark[] }>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ remarks }) => JSON.stringify(remarks).length,
  });
  #ownAccount: string | null = null;

  constructor(api: ConversationApi, bots: string[]) {
    this.#api = api;
    this.#bots = bots.map(botName);
  }

  async read(number: number, revision = ''): Promise<Remark[]> {
    const known = this.#recent.get(number);
    if (revision !== '' && known?.revision === revision && ++known.looks < LOOKS_BETWEEN_READS)
      return known.remarks;
    const access = new Map<string, boolean>();
    const remarks: Remark[] = [];
    for (const posted of await this.#api.remarks(number)) {
      const { account, ...remark } = posted;
      const by = await this.#whose(posted, access);
      if (by !== null) remarks.push({ ...remark, author: account.name, by });
    }
    remarks.sort((a, b) => a.at - b.at);
    this.#recent.set(number, { revision, looks: 0, remarks });
    return remarks;
  }

  async ensureReplies(number: number, replies: Reply[]): Promise<void> {
    for (const reply of await this.#unposted(number, replies)) {
      const { thread } = reply;
      const body = this.#bodyOf(reply);
      const isInThread = thread !== null && (await isAccepted(this.#api.postReply(number, thread, body)));
      if (!isInThread) await this.#api.postComment(number, body);
    }
  }

  async ensureLineNotes(number: number, notes: LineNote[]): Promise<void> {
    for (const note of await this.#unposted(number, notes))
      await isAccepted(this.#api.postOnLine(number, note, this.#bodyOf(note)));
  }

  async #unposted<Kind extends Note>(number: number, notes: Kind[]): Promise<Kind[]> {
    if (notes.length === 0) return [];
    const posted = (await this.read(number))
      .filter(({ by }) => by === 'us')
      .map(({ text }) => markerIn(text));
    return distinctBy(notes, ({ marker }) => marker).filter(
      ({ marker }) => !posted.includes(markerLine(marker)),
    );
  }

  #bodyOf({ body, marker }: Note): string {
    const text = shorten(body, COMMENT_LIMIT);
    return `${this.#api.escape?.(text) ?? text}\n\n${markerLine(marker)}`;
  }

  /** Null for someone whose comments are ignored. */
  async #whose({ account, text }: Posted, access: Map<string, boolean>): Promise<Remark['by'] | null> {
    const mayWrite = async (): Promise<boolean> => {
      const verdict = access.get(account.id) ?? (await account.mayWrite());
      access.set(account.id, verdict);
      return verdict;
    };
    if (markerIn(text) !== null) {
      this.#ownAccount ??= await this.#api.ownAccount();
      // If our account is not known, at least an outsider's comment is never treated as ours.
      const isOurs =
        this.#ownAccount === null ? account.isBot || (await mayWrite()) : account.id === this.#ownAccount;
      if (isOurs) return 'us';
    }
    // Anyone can use a bot's name as their display name, so names are matched only for bot accounts.
    const names = account.isBot ? [account.id, account.name] : [account.id];
    if (names.some((name) => this.#bots.includes(botName(name)))) return 'bot';
    return !account.isBot && (await mayWrite()) ? 'person' : null;
  }
}

function botName(name: string): string {
  return name.replace(/^@/, '').toLowerCase();
}

async function isAccepted(write: Promise<void>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (isDeclined(error)) return false;
    throw error;
  }
}
