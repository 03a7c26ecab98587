import type { Commit } from '../ports/repository.ts';

const KEY = /(?<![\w-])[A-Z][A-Z0-9_]+-\d+(?!\w|\.\d)/g;
const CLOSING_KEY = /\(([A-Z][A-Z0-9_]+-\d+)\)\s*$/;

const TICKET_TRAILER = /^Lanekeeper-Ticket: (\S+)$/m;

export type Owner = 'this ticket' | 'another ticket' | 'nobody';

export interface TicketKeys {
  /** Every key that this ticket has had. */
  keys: string[];
  /** Asked about other projects than this ticket's, since ERC-20 and UTF-8 are shaped like keys too. */
  hasProject?: (project: string) => Promise<boolean>;
}

/** Whose a commit is, by its subject. PAY-1 is neither PAY-12 nor REPAY-1. */
export async function ownerOf(
  { subject, message, byWriter }: Pick<Commit, 'subject' | 'message' | 'byWriter'>,
  { keys, hasProject }: TicketKeys,
): Promise<Owner> {
  const isTicket = async (key: string): Promise<boolean> =>
    keys.map(projectOf).includes(projectOf(key)) || (await hasProject?.(projectOf(key))) === true;

  // Our subjects start with the ticket's summary, which may well mention other tickets.
  const closing = ((byWriter && TICKET_TRAILER.exec(message)) || CLOSING_KEY.exec(subject))?.[1];
  if (closing !== undefined && keys.includes(closing)) return 'this ticket';
  if (closing !== undefined && (byWriter || (await isTicket(closing)))) return 'another ticket';

  const named = keysIn(subject);
  if (named.some((key) => keys.includes(key))) return 'this ticket';
  for (const key of named) if (await isTicket(key)) return 'another ticket';
  return 'nobody';
}

/** Whatever is shaped like a ticket's key. */
export function keysIn(subject: string): string[] {
  return subject.match(KEY) ?? [];
}

function projectOf(key: string): string {
  return key.replace(/-\d+$/, '');
}

/** What a message needs for `ownerOf` to know whose it is, where a team's rule puts the key among other words. */
export function ownerTrailers(subject: string, key: string): string[] {
  return subject.endsWith(`(${key})`) ? [] : [`Lanekeeper-Ticket: ${key}`];
}
