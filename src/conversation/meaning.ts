import type { Remark } from '../ports/forge.ts';
import { asksForNothing } from '../run/steering/pleasantries.ts';
import {
  commandIn,
  isBareCommand,
  mentionsUs,
  ownWords,
  withoutMentions,
} from '../run/steering/read-command.ts';

const ASKS_WHY = /\?(?![\p{L}\p{N}.])|^\W*(?:why|explain|please explain)\b/iu;
/** "Could you rename this?" asks for a change. */
const POLITE_REQUEST =
  /\b(?:(?:can|could|would|will) (?:you|we)|mind|please|pls)\b(?! (?:please )?(?:explain|tell|clarify|say|remind|elaborate))/i;

export function isQuestion(text: string): boolean {
  const words = withoutMentions(ownWords(text));
  return ASKS_WHY.test(words) && !POLITE_REQUEST.test(words);
}

/** On a line, "retry the call" and "override this method" are about the code. */
export function isForTheTicket({ text, thread, requestsChanges, by }: Remark): boolean {
  const kind = commandIn(text)?.kind ?? 'unknown';
  if (kind === 'unknown' || requestsChanges || by !== 'person') return false;
  return (
    isBareCommand(text) || (thread === null && ['approve', 'override', 'retry', 'critic'].includes(kind))
  );
}

function isPleasantry({ text }: Remark): boolean {
  return asksForNothing(withoutMentions(text));
}

/** A bare `@agent` in a thread points at what was said there. */
export function asksForSomething(remark: Remark): boolean {
  const { text, thread, isSettled } = remark;
  if (isSettled || text.trim() === '' || isPleasantry(remark) || isForTheTicket(remark)) return false;
  return thread !== null || !(mentionsUs(text) && isBareCommand(text));
}

/** Whether it is addressed to us. `all` is the whole conversation. */
export function handsOver(remark: Remark, all: Remark[]): boolean {
  if (remark.requestsChanges) return true;
  if (remark.isSettled || isPleasantry(remark) || isForTheTicket(remark)) return false;
  return (
    mentionsUs(remark.text) || (isQuestion(remark.text) && earlierInThread(remark, all).at(-1)?.by === 'us')
  );
}

export function earlierInThread(remark: Remark, all: Remark[]): Remark[] {
  return all
    .slice(0, all.indexOf(remark))
    .filter(({ thread }) => thread !== null && thread === remark.thread);
}
