import * as z from 'zod';
import { Text } from './values.ts';

export const Notices = z.strictObject({
  webhook: Text.pipe(
    z.url({ protocol: /^https?$/, error: 'must be a URL that starts with https:// or http://' }),
  ).describe('A Slack-compatible incoming webhook; its address is treated as a secret'),
});
export type Notices = z.infer<typeof Notices>;
