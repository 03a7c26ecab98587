import { digest } from '../../basics/digest.ts';
import { paragraphs } from '../../basics/markdown.ts';
import type { TicketRef } from '../../run/ticket.ts';

const BODY_CHARACTERS = 30_000;

/** Unused link definitions, which every forge hides. The first has the ticket's id and key, and a digest of what we wrote. */
const SECTION =
  /^\[\/\/\]: # \(lanekeeper-begin (\S+) (\S+) (\w+)\)\s([^]*?)^\[\/\/\]: # \(lanekeeper-end\)/gm;
/** As release 0.1.0 marked them. */
const OLD_SECTION = /<!-- lanekeeper:(\S+) (\S+) -->\r?\n([^]*?)<!-- \/lanekeeper -->/g;
const FOLDED = /<details>[^]*?<\/details>\s*/g;

/** Where a new description's first section goes. */
export const PLACE = '[//]: # (lanekeeper-place)';

/** Forges change line ends and add escapes, which is no edit by a person. */
function digestOf(content: string): string {
  return digest(content.replace(/[\s\\]+/g, '')).slice(0, 12);
}

function wrapped({ id, key }: TicketRef, content: string): string {
  return paragraphs(
    `[//]: # (lanekeeper-begin ${id} ${key} ${digestOf(content)})`,
    content.trim(),
    '[//]: # (lanekeeper-end)',
  );
}

/** The keys of the tickets that a description has a section for. */
export function ticketsIn(body: string): string[] {
  return Array.from(body.matchAll(SECTION), ([, , key = '']) => key);
}

/**
 * Puts one ticket's summary into the description, and leaves all else as it is. It is not placed when a person has
 * edited its section or removed one that `wasThere`, or when there is no room.
 */
export function withSection(
  earlier: string,
  ticket: TicketRef,
  account: string,
  { wasThere }: { wasThere: boolean },
): { body: string; isPlaced: boolean } {
  const body = earlier.replace(OLD_SECTION, (_found, id: string, key: string, content: string) =>
    wrapped({ id, key }, content),
  );
  const [old, , , written, content = ''] =
    [...body.matchAll(SECTION)].find(([, id]) => id === ticket.id) ?? [];
  if (old === undefined ? wasThere : written !== digestOf(content)) return { body: earlier, isPlaced: false };

  const placed = (text: string): string => {
    const section = wrapped(ticket, text);
    const spot = old ?? PLACE;
    return unfolded(
      body.includes(spot) ? body.replace(spot, () => section) : paragraphs(body.trim(), section),
    );
  };
  const whole = placed(account);
  if (whole.length <= BODY_CHARACTERS) return { body: whole, isPlaced: true };
  return { body: placed(`## ${ticket.key}\n\nIts summary is in a comment below.`), isPlaced: false };
}

/** When room runs out, the oldest plans and outputs go first: they are on the tickets too. */
function unfolded(body: string): string {
  let excess = body.length - BODY_CHARACTERS;
  return body.replace(SECTION, (found, id: string, key: string, written: string, content: string) => {
    if (excess <= 0 || written !== digestOf(content)) return found;
    const kept = content.replace(FOLDED, (details) => {
      if (excess <= 0) return details;
      excess -= details.length;
      return '';
    });
    return wrapped({ id, key }, kept);
  });
}
