import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { Config } from '../../config/schema.ts';
import type { Receipts } from '../../ports/receipts.ts';
import type { Repository } from '../../ports/repository.ts';
import { StaleLease, type Lease } from '../../ports/store.ts';
import { createGit, type Git } from '../git/git-cli.ts';
import { stored } from '../store/rows.ts';
import { upsert } from '../store/upsert.ts';
import type { Database } from './tables.ts';

/** A header and a checksum. */
const EMPTY_PACK_BYTES = 32;

/** A clone, and the branches of its remote that every worker can count on. */
export interface Holder {
  repository: Repository;
  bases: string[];
  env: Record<string, string>;
  signal: AbortSignal;
}

/** What a run would otherwise leave on one machine: its unpublished commits, its branch and its receipts. */
export class UnpushedWork {
  readonly #db: Database;
  readonly #lease: Lease;

  constructor(db: Database, lease: Lease) {
    this.#db = db;
    this.#lease = lease;
  }

  /** Stores the commit as it is, since approvals and verdicts bind to its id. */
  async pack(holder: Holder, commit: string): Promise<void> {
    const packed = await this.#packed();
    if (packed.includes(commit)) return;
    const known = [...packed, ...(await holder.repository.fetched(holder.bases)).values()];
    const input = [commit, ...known.map((id) => `^${id}`), ''].join('\n');
    const { stdout: pack } = await gitIn(holder)(['pack-objects', '--revs', '--stdout', '--quiet'], {
      input,
    });
    if (pack.length <= EMPTY_PACK_BYTES) return;
    await this.#write((db) =>
      db
        .insertInto('packs')
        .values({ run_id: this.#lease.runId, commit_id: commit, pack })
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    );
  }

  /** A tree travels in a commit that only serves to name it. */
  async packTree(holder: Holder, tree: string, head: string): Promise<void> {
    await this.pack(holder, await holder.repository.scratch(tree, [head]));
  }

  async setTip(holder: Holder, branch: string, commit: string | null): Promise<void> {
    if (commit !== null) await this.pack(holder, commit);
    const row = { run_id: this.#lease.runId, branch, commit_id: commit };
    await this.#write((db) => upsert(db, 'tips', ['run_id', 'branch'], row));
  }

  /** Brings this machine's clone to where the last worker left its own. `branches` are the run's, on the remote. */
  async unpack(holder: Holder, branches: string[]): Promise<void> {
    const { repository, bases } = holder;
    const { runId } = this.#lease;
    const tips = await this.#db.selectFrom('tips').selectAll().where('run_id', '=', runId).execute();
    const packed = await this.#packed();
    if (tips.length + packed.length + branches.length === 0) return;
    await repository.fetch([...bases, ...branches]);

    const listed = await gitIn(holder)(['cat-file', '--batch-check'], { input: `${packed.join('\n')}\n` });
    for (const commit of listed.text.match(/^\w+(?= missing$)/gm) ?? []) {
      const { pack } = await this.#db
        .selectFrom('packs')
        .select('pack')
        .where((row) => row.and({ run_id: runId, commit_id: commit }))
        .executeTakeFirstOrThrow();
      // Git takes no notice of a pack until its index is there.
      const path = join(repository.clonePath, 'objects', 'pack', `pack-${randomUUID()}.pack`);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, pack);
      await gitIn(holder)(['index-pack', path]);
    }
    for (const { branch, commit_id: commit } of tips) await repository.setTip(branch, commit);
  }

  get receipts(): Receipts {
    return {
      find: async (runId, callId) => {
        const row = await this.#db
          .selectFrom('receipts')
          .select('json')
          .where((receipt) => receipt.and({ run_id: runId, call_id: callId }))
          .executeTakeFirst();
        return row ? stored(z.unknown(), row.json) : null;
      },
      keep: (runId, callId, receipt) => {
        const row = { run_id: runId, call_id: callId, json: JSON.stringify(receipt) };
        return this.#write((db) => upsert(db, 'receipts', ['run_id', 'call_id'], row));
      },
      clear: (runId) => this.#write((db) => db.deleteFrom('receipts').where('run_id', '=', runId).execute()),
    };
  }

  async #packed(): Promise<string[]> {
    const query = this.#db.selectFrom('packs').select('commit_id').where('run_id', '=', this.#lease.runId);
    return (await query.execute()).map(({ commit_id: commit }) => commit);
  }

  async #write(write: (db: Database) => Promise<unknown>): Promise<void> {
    const { runId, epoch } = this.#lease;
    const underLease = async (db: Database): Promise<void> => {
      const held = await db
        .selectFrom('leases')
        .select('epoch')
        .where((lease) => lease.and({ run_id: runId, epoch }))
        .forShare()
        .executeTakeFirst();
      if (!held) throw new StaleLease(`Another worker has taken over run ${runId}.`);
      await write(db);
    };
    await (this.#db.isTransaction ? underLease(this.#db) : this.#db.transaction().execute(underLease));
  }
}

/** The base of every lane that uses that repository. */
export function basesAt({ lanes }: Config, location: string): string[] {
  return Object.values(lanes).flatMap(({ repo, base }) => (repo === location ? base : []));
}

function gitIn({ env, repository, signal }: Holder): Git {
  return createGit(env, { GIT_DIR: repository.clonePath }, signal);
}
