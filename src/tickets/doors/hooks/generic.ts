import * as z from 'zod';
import { UsageError } from '../../../basics/errors.ts';
import type { Doors } from '../../../config/doors.ts';
import { decodeText } from '../../../config/read-text.ts';
import { Text, TextList } from '../../../config/values.ts';
import { ticketFileOf } from '../fields.ts';
import {
  hmac,
  jsonIn,
  requireRecent,
  requireSignature,
  shaped,
  type Delivery,
  type Meaning,
} from './hook.ts';

const TicketJson = z.strictObject({
  summary: Text,
  description: z.string().default(''),
  criteria: TextList.default([]),
  labels: TextList.default([]),
  epic: z.string().nullish(),
});

/** Signed as the Standard Webhooks specification says, so that a sender can use one of its libraries. */
export function readGeneric(delivery: Delivery, config: Doors['generic'] & { secret: string }): Meaning {
  const id = delivery.header('webhook-id');
  const encoded = /^whsec_(.+)/.exec(config.secret)?.[1];
  const key = encoded === undefined ? config.secret : Buffer.from(encoded, 'base64');
  const signed = hmac(key, `${id}.${delivery.header('webhook-timestamp')}.`, delivery.body);
  // A sender that is changing its secret offers one signature for each.
  const offered = delivery.header('webhook-signature').split(' ');
  requireSignature('webhook-signature', offered, `v1,${signed.toString('base64')}`);
  requireRecent(delivery, 'webhook-timestamp');
  if (id === '')
    throw new UsageError('webhook-id is missing. Give each ticket its own, and keep it for retries.');

  const body = decodeText(delivery.body, 'The body');
  const isJson = /^application\/json\b/i.test(delivery.header('content-type'));
  const text = isJson ? ticketFileOf(shaped(TicketJson, jsonIn(body))) : body;
  return {
    kind: 'ticket',
    submission: { text, name: 'The body', labels: config.labels },
    deliveryId: `generic ${id}`,
  };
}
