import * as z from 'zod';
import { listOf } from '../../../basics/json.ts';
import { Words } from '../answers.ts';

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.object({ values: z.array(item) }).transform(({ values }) => values);
}

export const User = z.object({ uuid: z.string(), display_name: Words, nickname: Words, type: Words });
export type User = z.infer<typeof User>;

const Participant = z.object({ user: User, role: Words, state: Words });

const Repository = z.object({ full_name: z.string() }).nullish();

/** Lists leave out reviewers and participants. */
export const Pull = z.object({
  id: z.int(),
  state: z.string(),
  title: Words,
  description: Words,
  updated_on: Words,
  comment_count: z.number().nullish(),
  links: z.object({ html: z.object({ href: z.string() }) }),
  source: z.object({
    branch: z.object({ name: z.string() }),
    commit: z.object({ hash: z.string() }).nullish(),
    repository: Repository,
  }),
  destination: z.object({ repository: Repository }).optional(),
  reviewers: listOf(z.object({ uuid: z.string() })),
  participants: listOf(Participant),
});
export type Pull = z.infer<typeof Pull>;
