import { withComment, type Run } from '../run.ts';
import type { Comment, Ticket } from '../ticket.ts';
import type { Rules } from './rules.ts';

/** A person's command, and the run that it is for. */
export interface Instruction {
  run: Run;
  comment: Comment;
  ticket: Ticket;
  rules: Rules;
}

/** Each command gets at most one reply. */
export function reply({ run, comment }: Instruction, body: string): Run {
  return withComment(run, `reply-${comment.id}`, body);
}
