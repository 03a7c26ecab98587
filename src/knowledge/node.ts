import * as z from 'zod';
import { RepositoryPath } from '../agents/role-answers.ts';
import { digest } from '../basics/digest.ts';
import { NODES } from './files.ts';
import { Format } from './front-matter.ts';

export const AUTHORED = ['requirement', 'constraint', 'decision', 'standard'] as const;
export const TYPES = [...AUTHORED, 'pattern', 'retrospective', 'fact'] as const;

const PREFIXES = {
  requirement: 'REQ',
  constraint: 'CON',
  decision: 'DEC',
  standard: 'STD',
  pattern: 'PAT',
  retrospective: 'INC',
  fact: 'FACT',
  retraction: 'RET',
} as const;

const ID = '[A-Z]+(?:-[A-Za-z0-9]+)+';
export const NodeId = z.string().regex(new RegExp(`^${ID}$`), 'must look like CON-1a2b3c4d');

export const Anchor = z.strictObject({
  path: RepositoryPath,
  /** A test's or function's name. It narrows the anchor to the block that opens with it. */
  at: z.string().min(1).optional(),
  /** Of the anchored code when the node was last checked. */
  digest: z.string().optional(),
});
export type Anchor = z.infer<typeof Anchor>;

const Words = z.string().trim().min(1, 'must not be empty');

export const Node = z
  .strictObject({
    format: Format,
    id: NodeId,
    type: z.enum([...TYPES, 'retraction']),
    retracts: NodeId.optional(),
    rationale: Words.optional(),
    enforcedBy: Words.optional(),
    /** Globs of the files that it bears on, besides its anchors. */
    applies: z.array(z.string()).default([]),
    anchors: z.array(Anchor).default([]),
    text: Words,
  })
  .refine(
    ({ type, anchors }) => type === 'retraction' || anchors.length > 0,
    'a node needs an anchor: the test or file that proves it',
  )
  .refine(
    ({ type, rationale, enforcedBy }) => type !== 'standard' || (rationale && enforcedBy),
    'a standard needs a rationale, and must say what enforces it',
  )
  .refine(({ type, retracts }) => type !== 'retraction' || retracts, 'a retraction must say what it retracts')
  .refine(
    ({ type, retracts }) => !retracts || type === 'retraction' || binds({ type }),
    'only what a person writes can retract a node',
  );
export type Node = z.infer<typeof Node>;

/** Only what a person has written binds, so only that may stop a change. */
export function binds({ type }: { type: string }): boolean {
  return AUTHORED.some((authored) => authored === type);
}

/** Drawn from the content, so that two branches need no counter and never take the same id for different things. */
export function idFor(type: Node['type'], content: unknown): string {
  return `${PREFIXES[type]}-${digest(content).slice(0, 8)}`;
}

export function pathFor(id: string): string {
  return `${NODES}/${id}.md`;
}

/** A citation is `kb:ID`, in a node or in any other file. */
export function citationsIn(text: string): { id: string; line: number }[] {
  if (!text.includes('kb:')) return [];
  const citation = new RegExp(`(?<=\\bkb:)${ID}`, 'g');
  return text
    .split('\n')
    .flatMap((line, index) => (line.match(citation) ?? []).map((id) => ({ id, line: index + 1 })));
}
