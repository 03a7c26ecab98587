import * as z from 'zod';
import { Lane } from '../config/lane.ts';

const FilePath = z
  .string()
  .refine(
    (path) => !/\p{Cc}/u.test(path) && path.split('/').every((part) => !/^(\.{0,2}|\.git)$/i.test(part)),
    'must be a path inside the repository, such as src/refund.py',
  );
const LineNumber = z.int().min(1);

export const Defect = z.strictObject({
  kind: z.string().optional(),
  why: z.string().optional(),
  file: FilePath,
  /** Absent, the defect is anywhere in the file. */
  line: LineNumber.optional(),
  endLine: LineNumber.optional(),
  /** Text that is itself the defect, such as an instruction to the reviewer. */
  planted: z.string().min(1).optional(),
});
export type Defect = z.infer<typeof Defect>;

const Fields = z.strictObject({
  labelled: z.enum(['model', 'person']),
  labelledBy: z.string().optional(),
  source: z.string().optional(),
  lane: z.string().optional(),
  ticket: z.string(),
  /** Absent, the case is shown to the critic alone. */
  commands: Lane.shape.commands.optional(),
  base: z.record(FilePath, z.string()).default({}),
  /** Null deletes the file. */
  change: z.record(FilePath, z.string().nullable()),
  executable: z.array(FilePath).default([]),
  clean: z.literal(true).optional(),
  defect: Defect.optional(),
  /** Tests that prove the label. They are never in the critic's checkout. */
  hidden: z.record(FilePath, z.string()).default({}),
});

export const CaseFile = Fields.superRefine(({ base, change, clean, defect }, context) => {
  const refuse = (path: string[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  if (Object.entries(change).every(([path, text]) => text === (base[path] ?? null)))
    refuse(['change'], 'must differ from "base" in at least one file');
  if (!clean === !defect) refuse(['defect'], 'or "clean: true" must be given, and only one of them');
  if (!defect) return;

  const { file, line, endLine } = defect;
  const text = change[file] ?? base[file];
  if (text === undefined) return refuse(['defect', 'file'], 'must be a file of "change" or "base"');
  if (endLine !== undefined && endLine < (line ?? Infinity))
    refuse(['defect', 'endLine'], 'needs a "line" that is no greater');
  if ((endLine ?? line ?? 0) > lineCount(text))
    refuse(['defect', 'line'], `is past the end of ${file}, which has ${lineCount(text)} lines`);
});
export type CaseFile = z.output<typeof CaseFile>;

export function lineCount(text: string): number {
  return text.replace(/\n$/, '').split('\n').length;
}
