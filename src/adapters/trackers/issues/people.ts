import { LRUCache } from 'lru-cache';
import type { IssuesConfig } from '../../../config/tracker.ts';
import type { Author } from '../../../run/ticket.ts';
import { permitsWriting } from '../../forges/github-style.ts';
import { sameName } from './keys.ts';
import type { Vendor } from './vendors/vendor.ts';
import type { Account } from './wire.ts';

/** Long enough for the several reads of one step, and too short to miss a change of someone's access. */
const REMEMBERED_MS = 3000;
/** The account of a workflow's own token, which may not ask who it is. */
const ACTIONS = 'github-actions[bot]';

/** Tells our own account, people with write access, and everyone else apart. */
export class People {
  readonly #config: IssuesConfig;
  readonly #vendor: Vendor;
  readonly #answers = new LRUCache<string, Promise<boolean | 'unsure'>>({ max: 1000, ttl: REMEMBERED_MS });
  #own: string | null;

  constructor(config: IssuesConfig, vendor: Vendor) {
    this.#config = config;
    this.#vendor = vendor;
    this.#own = config.account ?? null;
  }

  /** Null until the forge has said. */
  async ownLogin(): Promise<string | null> {
    if (this.#own === null)
      await this.#remembered('own login', async () => {
        const login = await this.#vendor.ownLogin();
        this.#own ??= login;
        return login !== null;
      });
    return this.#own;
  }

  /** The answer to a write names its author. */
  wroteAs({ login }: Account): void {
    if (login !== '') this.#own = login;
  }

  async isUs({ login, isBot }: Account): Promise<boolean> {
    const own = await this.ownLogin();
    if (own !== null) return sameName(login, own);
    if (isBot || login === '') return login === ACTIONS;
    // Gitea tells a non-admin token only its own permission. This then accepts everyone with write access, who could
    // edit our comments anyway.
    const root = `/repos/${this.#config.repo}`;
    const ask = async (): Promise<boolean> =>
      (await permitsWriting(this.#vendor.client, root, login)) === true;
    return (await this.#remembered(`is ${login}`, ask)) === true;
  }

  /** `hasLabelled` is what the issue's own history shows of their rights. An outsider is a `customer`. */
  async authorOf(account: Account, hasLabelled: boolean): Promise<Author> {
    const { login, isBot } = account;
    // The core compares ids exactly, whereas a login is the same in any letter case.
    const approver = this.#config.approvers?.find((name) => sameName(name.replace(/^@/, ''), login));
    const as = (kind: Author['kind']): Author => ({ id: approver ?? login, name: login || 'Somebody', kind });
    if (login === '') return as('customer');
    if (isBot) return as((await this.isUs(account)) ? 'person' : 'app');
    const mayWrite = await this.#remembered(`writes ${login}`, () => this.#vendor.mayWrite(login));
    return as(
      (mayWrite === 'unsure' ? hasLabelled || approver !== undefined : mayWrite) ? 'person' : 'customer',
    );
  }

  async #remembered(question: string, ask: () => Promise<boolean | 'unsure'>): Promise<boolean | 'unsure'> {
    const known = this.#answers.get(question);
    if (known) return known;
    const asking = ask();
    this.#answers.set(question, asking);
    try {
      return await asking;
    } catch (error) {
      this.#answers.delete(question);
      throw error;
    }
  }
}
