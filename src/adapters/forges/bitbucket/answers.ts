import * as z from 'zod';
import { listOf } from '../../../basics/json.ts';
import { Words } from '../answers.ts';

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.object({ values: z.array(item) }).transform(({ values }) => values);
}

/** Epoch milliseconds, or zero. */
export const Time = Words.transform((time) => Date.parse(time) || 0);

export const User = z.object({ uuid: z.string(), display_name: Words, nickname: Words });

const Participant = z.object({ user: User, role: Words, state: Words });
export type Participant = z.infer<typeof Participant>;

const Repository = z.object({ full_name: z.string() }).nullish();

/** Lists leave out reviewers and participants. */
export const Pull = z.object({
  id: z.int(),
  state: z.string(),
  title: Words,
  description: Words,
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

const Line = z.number().nullish();

export const Comments = pageOf(
  z.object({
    user: z.object({ uuid: z.string() }).nullish(),
    content: z.object({ raw: Words }),
    created_on: Time,
    deleted: z.boolean().nullish(),
    pending: z.boolean().nullish(),
    resolution: z.object({}).nullish(),
    inline: z.object({ path: z.string(), to: Line, from: Line }).nullish(),
  }),
);
