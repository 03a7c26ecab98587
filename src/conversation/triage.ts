import { sum } from '../basics/lists.ts';
import type { Remark, Reply } from '../ports/forge.ts';
import { asksForSomething, handsOver, isForTheTicket, isQuestion } from './meaning.ts';
import { botsMustWait, howToHandOver, nothingToWorkOn, staysOnTheTicket } from './notices.ts';
import { REQUEST_CHARACTERS } from './requests.ts';

/** What is past these goes into the next round. */
const MOST_REQUESTS = 50;
const ROUND_CHARACTERS = 60_000;

/** One ticket's view of a pull request that it may share with others. */
export interface Listener {
  /** Ids of the remarks that have already triggered work: for this ticket, and for any ticket. */
  seen: Set<string>;
  seenByAny: Set<string>;
  /** Ids of the remarks that any ticket has made a request of. */
  taken: Set<string>;
  /** Which of those unanswered remarks this ticket is responsible for. */
  shareOf(unanswered: Remark[]): Remark[];
  botsMayAsk: boolean;
}

export interface Triage {
  /** Replies that say why something is not acted on. */
  notices: Reply[];
  /** The remarks of each request: a thread's unanswered ones, or one of the main conversation. */
  groups: Remark[][];
  /** The remarks that triggered work on those requests. */
  triggers: Remark[];
  /** Ids of the triggers that need not be considered again. */
  seen: string[];
}

/** Decides what a pull request's conversation asks of one ticket now. */
export function triage(all: Remark[], listener: Listener): Triage {
  const theirs = all.filter(({ by }) => by !== 'us');
  const live = theirs.filter((remark) => !listener.seen.has(remark.id) && handsOver(remark, all));
  const peoples = live.filter(({ by }) => by === 'person');
  const triggers = peoples.length > 0 ? peoples : live;
  const unanswered = theirs.filter((remark) => !listener.taken.has(remark.id) && asksForSomething(remark));
  const notices = theirs.filter(isForTheTicket).map(staysOnTheTicket);
  const idle = (more: Reply[], seen: Remark[] = []): Triage => ({
    notices: [...notices, ...more],
    groups: [],
    triggers: [],
    seen: seen.map(({ id }) => id),
  });

  const last = triggers.at(-1);
  if (!last) {
    const first = unanswered.find(({ file }) => file !== null);
    return idle(first ? [howToHandOver(first)] : []);
  }

  const handed = handedOverBy(triggers, unanswered);
  if (handed.length === 0 && !listener.seenByAny.has(last.id) && !listener.taken.has(last.id)) {
    // On some forges "request changes" arrives before its comments, so it is not marked as seen yet.
    return idle(
      [nothingToWorkOn(last)],
      triggers.filter(({ requestsChanges }) => !requestsChanges),
    );
  }
  const groups = grouped(listener.shareOf(handed));
  if (groups.length === 0) return idle([], triggers);
  if (last.by === 'bot' && !listener.botsMayAsk) return idle([botsMustWait(theirs)]);

  const round = withinLimits(groups);
  return {
    notices,
    groups: round,
    triggers,
    seen: round.length < groups.length ? [] : triggers.map(({ id }) => id),
  };
}

/** A bot triggers work only on its own remarks, and a question only on its own thread. */
function handedOverBy(triggers: Remark[], unanswered: Remark[]): Remark[] {
  const covers = (trigger: Remark, remark: Remark): boolean => {
    if (trigger.by === 'bot' && remark.author !== trigger.author) return false;
    if (trigger.requestsChanges || !isQuestion(trigger.text)) return true;
    return remark === trigger || (remark.thread !== null && remark.thread === trigger.thread);
  };
  return unanswered.filter((remark) => triggers.some((trigger) => covers(trigger, remark)));
}

/** What is said of the whole comes before what is said of a line. */
function grouped(remarks: Remark[]): Remark[][] {
  const groups = new Map<string, Remark[]>();
  for (const remark of remarks.toSorted((a, b) => Number(a.file !== null) - Number(b.file !== null))) {
    const key = remark.thread ?? `alone ${remark.id}`;
    groups.set(key, [...(groups.get(key) ?? []), remark]);
  }
  return [...groups.values()];
}

function withinLimits(groups: Remark[][]): Remark[][] {
  let room = ROUND_CHARACTERS;
  return groups.slice(0, MOST_REQUESTS).filter((group) => {
    const fits = room > 0;
    room -= Math.min(sum(group.map(({ text }) => text.length)), REQUEST_CHARACTERS);
    return fits;
  });
}
