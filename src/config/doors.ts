import * as z from 'zod';
import { Duration, Flag, Text, TextList } from './values.ts';

const secret = (meaning: string): z.ZodOptional<typeof Text> =>
  Text.refine((text) => text.length >= 16, 'must have 16 characters or more. Try: openssl rand -hex 32')
    .refine((text) => !/^whsec_.*[^\w+/=-]/s.test(text), 'must be base64 after whsec_')
    .optional()
    .describe(`${meaning}. Setting it enables the webhook`);

const labels = TextList.default([]).describe('Labels to add to these tickets, such as a lane label');

const Jira = z.strictObject({ secret: secret("The webhook's secret") });

const GitHub = z.strictObject({
  secret: secret("The webhook's secret"),
  label: Text.default('lanekeeper').describe('The label that turns an issue into a ticket'),
  labels,
});

const Slack = z.strictObject({
  secret: secret("The app's signing secret"),
  users: TextList.optional().describe('Member ids that may file tickets. Default: anyone in the workspace'),
  labels,
});

const Generic = z.strictObject({ secret: secret('The secret that the sender signs with'), labels });

export const Doors = z.strictObject({
  folder: Text.optional().describe('A folder to watch for ticket files'),
  settle: Duration.prefault('2s').describe('How long a ticket file must be unchanged before it is read'),
  form: Flag.default(true).describe('Serves the ticket form at `/submit`'),
  jira: Jira.prefault({}).describe('`/hooks/jira`, which triggers an early poll'),
  github: GitHub.prefault({}).describe(
    "`/hooks/github`, which files issues as tickets, or triggers an early poll if they are the tracker's issues",
  ),
  slack: Slack.prefault({}).describe('`/hooks/slack`, which files tickets from slash commands and mentions'),
  generic: Generic.prefault({}).describe('`/hooks/generic`, which files tickets from any signed request'),
});
export type Doors = z.infer<typeof Doors>;
