import type { Kysely } from 'kysely';
import type { Submissions } from '../../ports/submissions.ts';
import type { Tables } from './tables.ts';

export function sqlSubmissions(db: Kysely<Tables>): Submissions {
  return {
    async claim(id, { holder, at, lapseMs }) {
      await db
        .insertInto('submissions')
        .values({ ...id, key: null, holder, held_at: at, first_at: at })
        .onConflict((conflict) =>
          conflict
            .columns(['kind', 'digest'])
            .doUpdateSet({ holder, held_at: at })
            .where('submissions.key', 'is', null)
            // A claim from the future was made before the clock was set back.
            .where((row) => row.not(row.between('submissions.held_at', at - lapseMs, at + lapseMs))),
        )
        .execute();
      const claim = await db
        .selectFrom('submissions')
        .select(['key', 'holder', 'first_at as firstAt'])
        .where((row) => row.and(id))
        .executeTakeFirst();
      return claim ?? this.claim(id, { holder, at, lapseMs });
    },

    async renew(id, { holder, at }) {
      await db
        .updateTable('submissions')
        .set({ held_at: at })
        .where((row) => row.and({ ...id, holder }))
        .execute();
    },

    record: (id, key) =>
      db.transaction().execute(async (inside) => {
        if (id.kind === 'content') {
          await inside
            .deleteFrom('submissions')
            .where((row) => row.and({ kind: id.kind, key }))
            .where('digest', '!=', id.digest)
            .execute();
        }
        await inside
          .updateTable('submissions')
          .set({ key })
          .where((row) => row.and(id))
          .execute();
      }),

    async unfiled(kind) {
      const query = db.selectFrom('submissions').select('digest').where('kind', '=', kind);
      return (await query.where('key', 'is', null).execute()).map(({ digest }) => digest);
    },

    async forget(id, key) {
      await db
        .deleteFrom('submissions')
        .where((row) => row.and(id))
        .where('key', key === null ? 'is' : '=', key)
        .execute();
    },
  };
}
