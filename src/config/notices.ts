import * as z from 'zod';
import { ExactHttpUrl } from './values.ts';

export const Notices = z.strictObject({
  webhook: ExactHttpUrl.describe('A Slack-compatible incoming webhook; its address is treated as a secret'),
});
export type Notices = z.infer<typeof Notices>;
