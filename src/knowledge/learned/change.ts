import * as z from 'zod';

export type Audience = 'planner' | 'writer' | 'judge';

/** A diff as it is kept: enough for a guard and for a critic, without the repository. */
export const Artefact = z.array(
  z.object({
    path: z.string(),
    added: z.array(z.object({ number: z.number(), text: z.string() })),
    patch: z.string(),
  }),
);
export type Artefact = z.infer<typeof Artefact>;

export const Mechanism = z.enum(['guard', 'prompt', 'rule', 'checklist', 'hint', 'pattern']);
export type Mechanism = z.infer<typeof Mechanism>;

export const RUNS_TO_CITE = 3;
export const LINE_CHARACTERS = 300;

/** Every field adds a check or a line of advice. None names a control, so none can switch one off. */
export const LearnedChange = z
  .strictObject({
    version: z.literal(1),
    id: z.string().regex(/^LRN-[0-9a-f]{8}$/),
    lane: z.string(),
    mechanism: Mechanism,
    status: z.enum(['proposed', 'active', 'reverted']),
    /** When it got that status. */
    since: z.iso.datetime(),
    text: z.string().max(LINE_CHARACTERS).regex(/^.+$/, 'must be one line'),
    /** A guard's: the exact text that no added line may hold, in files with these extensions. */
    forbids: z.object({ text: z.string().trim().min(3), extensions: z.array(z.string()).min(1) }).optional(),
    /** Why this mechanism, and no cheaper one. */
    why: z.string(),
    citations: z.array(z.object({ run: z.string(), signal: z.string() })).min(RUNS_TO_CITE),
    /** The golden case: work that slipped through, and what a person said of it. */
    case: z.object({ run: z.string(), summary: z.string(), said: z.string(), artefact: Artefact }).nullable(),
  })
  .refine(
    ({ mechanism, forbids }) => (mechanism === 'guard') === (forbids !== undefined),
    'a guard, and nothing else, says what it forbids',
  )
  .refine(
    (change) => appliesItself(change.mechanism) || change.case !== null,
    'a guard, prompt or rule needs its golden case',
  );
export type LearnedChange = z.infer<typeof LearnedChange>;

export function appliesItself(mechanism: Mechanism): boolean {
  return mechanism === 'checklist' || mechanism === 'hint' || mechanism === 'pattern';
}
