import * as z from 'zod';
import type { Doors } from '../../../config/doors.ts';
import { ticketFileOf } from '../fields.ts';
import {
  hmac,
  isForm,
  jsonIn,
  requireRecent,
  requireSignature,
  shaped,
  type Delivery,
  type Meaning,
} from './hook.ts';

const TIMESTAMP = 'X-Slack-Request-Timestamp';
const SIGNATURE = 'X-Slack-Signature';

const SlashCommand = z.object({ user_id: z.string(), trigger_id: z.string(), text: z.string().default('') });
const Challenge = z.object({ type: z.literal('url_verification'), challenge: z.string() });
const Mention = z.object({
  team_id: z.string(),
  event_id: z.string(),
  event: z.object({
    type: z.literal('app_mention'),
    user: z.string(),
    text: z.string(),
    user_team: z.string().optional(),
    team: z.string().optional(),
    bot_id: z.string().nullish(),
    edited: z.unknown().optional(),
  }),
});

export function readSlack(delivery: Delivery, config: Doors['slack'] & { secret: string }): Meaning {
  const signed = hmac(config.secret, `v0:${delivery.header(TIMESTAMP)}:`, delivery.body);
  requireSignature(SIGNATURE, [delivery.header(SIGNATURE)], `v0=${signed.toString('hex')}`);
  requireRecent(delivery, TIMESTAMP);

  function ticket(user: string, message: string, id: string): Meaning {
    if (config.users && !config.users.includes(user))
      return {
        kind: 'ignored',
        reason: `${user} may not file tickets. Ask to be added to doors.slack.users.`,
      };
    const submission = { text: ticketFileIn(message), name: 'The message', labels: config.labels };
    return { kind: 'ticket', submission, deliveryId: `slack ${id}` };
  }

  const body = delivery.body.toString();
  if (isForm(delivery)) {
    const fields = Object.fromEntries(new URLSearchParams(body));
    if ('ssl_check' in fields) return { kind: 'ignored', reason: 'This only checks the certificate.' };
    const command = shaped(SlashCommand, fields);
    return ticket(command.user_id, command.text, command.trigger_id);
  }

  const payload = jsonIn(body);
  const handshake = Challenge.safeParse(payload).data;
  if (handshake) return { kind: 'challenge', challenge: handshake.challenge };
  const mention = Mention.safeParse(payload).data;
  if (!mention || mention.event.bot_id || mention.event.edited)
    return { kind: 'ignored', reason: "Only a person's new mention of the app becomes a ticket." };
  const { event, team_id: ours, event_id: id } = mention;
  if ((event.user_team ?? event.team) !== ours && !config.users)
    return { kind: 'ignored', reason: 'The author is not in this workspace.' };
  // Naming the app in the middle of a sentence asks for nothing.
  const addressed = /^\s*<@\w+(?:\|[^<>]*)?>[:,]?/.exec(event.text);
  if (!addressed) return { kind: 'ignored', reason: 'The message does not start with the mention.' };
  return ticket(event.user, event.text.slice(addressed[0].length), id);
}

/** The first line is the summary, and a line such as "labels: api" gives the labels. */
function ticketFileIn(message: string): string {
  const [summary = '', ...lines] = withoutMarkup(message).trim().split('\n');
  const labelLine = /^\s*labels?:/i;
  return ticketFileOf({
    summary: summary.replace(/^#+ /, ''),
    description: lines.filter((line) => !labelLine.test(line)).join('\n'),
    labels: lines
      .filter((line) => labelLine.test(line))
      .flatMap((line) => line.replace(labelLine, '').match(/[^\s,;[\]]+/g) ?? []),
  });
}

function withoutMarkup(message: string): string {
  return message
    .replace(/<((?:https?|mailto):[^|<>]*)(?:\|([^<>]*))?>/g, (_link, url: string, label?: string) =>
      label === undefined || url.endsWith(label) ? (label ?? url) : `[${label}](${url})`,
    )
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}
