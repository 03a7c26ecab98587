import type { Flow } from '../flow.ts';
import type { Run } from '../run.ts';
import type { Status } from '../status.ts';
import type { Author, Comment } from '../ticket.ts';

/** What steering needs to know of the config. */
export interface Rules {
  lanes: string[];
  /** Null when anyone may approve. */
  approvers: string[] | null;
  flowNamed: (name: string) => Flow | undefined;
  /** The flow that a ticket with these labels starts in. */
  flowFor: (labels: string[]) => Flow;
  statusName: (status: Status) => string;
}

export function flowOf<F extends Flow>(rules: { flowNamed: (name: string) => F | undefined }, run: Run): F {
  const flow = rules.flowNamed(run.position.flow);
  if (!flow)
    throw new Error(`${run.key} is in the flow "${run.position.flow}", which this release does not have.`);
  return flow;
}

/** Apps and service-desk customers never steer a ticket. */
export function maySteer(author: Author): boolean {
  return author.kind === 'person';
}

export function mayApprove(author: Author, approvers: string[] | null): boolean {
  return maySteer(author) && (approvers === null || approvers.includes(author.id));
}

export function peoplesComments(comments: Comment[]): Comment[] {
  return comments.filter(({ marker, author }) => marker === null && maySteer(author));
}
