import * as z from 'zod';
import { Status } from '../run/status.ts';
import { Doors } from './doors.ts';
import { Egress } from './egress.ts';
import { ForgeConfig } from './forge.ts';
import { Http } from './http.ts';
import { FlowName, Lanes } from './lane.ts';
import { Notices } from './notices.ts';
import { RoleAgents } from './role-agents.ts';
import { StoreConfig } from './store.ts';
import { TrackerConfig } from './tracker.ts';
import { Amount, Count, Duration, Flag, Text, TextList } from './values.ts';

export { Lane } from './lane.ts';

const Order = z
  .array(Status)
  .refine((order) => new Set(order).size === order.length, 'must name each status only once')
  .default(['codeReview', 'planApproved', 'inDevelopment', 'inTesting', 'inPlanning', 'readyForPlanning']);

const Limits = z.strictObject({
  attempts: Count.default(3).describe(
    'Attempts that the writer agent gets before the ticket escalates to a person',
  ),
  agentTimeout: Duration.prefault('30m').describe('Time limit for one agent call'),
  agentSilence: Duration.prefault('10m').describe('How long an agent may run without output'),
  commandTimeout: Duration.prefault('20m').describe('Time limit for one lane command'),
  ticketUsd: Amount.default(10).describe('Cost limit per ticket, in dollars'),
  dayUsd: Amount.default(100).describe('Cost limit per day, in dollars. Reaching it pauses new work'),
  checksGrace: Duration.prefault('2m').describe('How long a pull request with no checks counts as pending'),
  faults: Count.default(3).describe('Consecutive errors before a ticket escalates'),
});

const SandboxPaths = z.strictObject({
  readable: TextList.default([]).describe('Extra paths that can be read'),
  writable: TextList.default([]).describe('Extra paths that can be read and written'),
});

const Secrets = z.strictObject({
  allow: TextList.default([]).describe('File globs or exact values that are not reported as secrets'),
});

const Mail = z.strictObject({
  url: Text.pipe(
    z.url({
      protocol: /^smtps?$/,
      hostname: /./,
      error: 'must be a URL such as smtps://user:password@host:465',
    }),
  ).describe('The `smtp://` or `smtps://` URL, including any credentials'),
  from: Text.default('lanekeeper@localhost').describe('The sender'),
  to: TextList.refine((to) => to.length > 0, 'must hold at least one address').describe('The recipients'),
});

const DevCritic = z.strictObject({
  enabled: Flag.default(false).describe('Enables this review, which costs a model call'),
  minLines: Count.optional().describe(
    'Reviews only changes of at least this many lines, or that match `paths`',
  ),
  paths: TextList.default([]).describe('Reviews only changes that match these globs, or reach `minLines`'),
  onFailure: z
    .enum(['pause', 'continue'])
    .default('continue')
    .describe('What to do if the change fails this review twice'),
});

const Factory = z.strictObject({
  label: Text.optional().describe('A label that selects the factory flow for a ticket'),
  confidence: Amount.pipe(z.number().max(1, 'must be at most 1'))
    .default(0.7)
    .describe('The agent that classifies a ticket asks a question if its confidence is lower'),
  highImpactAssumptions: Count.default(2).describe(
    'A ticket escalates if agents make more high-impact assumptions than this',
  ),
});

const BranchPolicy = z.strictObject({
  dirty: z.enum(['save', 'escalate']).default('save').describe('The worktree has uncommitted edits'),
  ahead: z.enum(['continue', 'escalate']).default('continue').describe('The branch is ahead of the remote'),
  behind: z
    .enum(['fast-forward', 'escalate'])
    .default('fast-forward')
    .describe('The branch is behind the remote'),
  diverged: z
    .enum(['merge', 'escalate'])
    .default('merge')
    .describe('The branch and the remote have both moved'),
});

function localUnlessStated(section: unknown): unknown {
  const isMapping = typeof section === 'object' && section !== null && !Array.isArray(section);
  return isMapping ? { kind: 'local', ...section } : section;
}

const Sections = z.strictObject({
  stateDir: Text.default('.lanekeeper').describe(
    'The folder for the database, clones and worktrees. Keep it outside any checkout',
  ),
  store: StoreConfig.prefault({ kind: 'sqlite' }).describe('The database for ticket state, costs and logs'),
  pollInterval: Duration.prefault('5s').describe('How often to poll the tracker'),
  concurrency: Count.default(4).describe('Maximum tickets worked on at once'),
  flow: FlowName.default('staged').describe(
    'Whether you approve the plan (`staged`) or the finished change (`factory`)',
  ),
  publish: z
    .enum(['pull-request', 'local'])
    .default('pull-request')
    .describe('`local` makes commits but never pushes them'),
  sandbox: z
    .enum(['auto', 'required', 'off'])
    .default('auto')
    .describe('`auto` uses bubblewrap where it works; `required` refuses to start without it'),
  autoFix: Flag.default(false).describe(
    'Lets the writer agent try one fix for a failure after review, before asking a person',
  ),
  order: Order.describe('Which tickets are worked on first, by status'),
  retention: Duration.prefault('90d').describe('How long to keep logs, transcripts and other output'),
  prompts: Text.optional().describe('A folder whose files override built-in prompts of the same name'),
  rubric: Text.optional().describe(
    'A file that replaces the built-in scoring rubric of the critic (the review agent)',
  ),
  http: Http.optional().describe('The HTTP server for the status page, metrics and webhooks. Off unless set'),
  doors: Doors.prefault({}).describe(
    'Ways to file tickets from outside the tracker: a folder, webhooks and a form',
  ),
  tracker: z.preprocess(localUnlessStated, TrackerConfig).prefault({}).describe('Where tickets come from'),
  forge: z.preprocess(localUnlessStated, ForgeConfig).prefault({}).describe('Where pull requests are opened'),
  agents: RoleAgents.describe(
    "The agent of each role: `planner`, `writer`, `critic`, `devCritic`, `reviewer:NAME` and the factory's roles",
  ),
  limits: Limits.prefault({}).describe('Limits on attempts, time and cost'),
  sandboxPaths: SandboxPaths.prefault({}).describe('Extra paths available to sandboxed agents and commands'),
  egress: Egress.optional().describe(
    'The only hosts that sandboxed agents and commands may reach. Default: all hosts',
  ),
  secrets: Secrets.prefault({}).describe('Exceptions to the check for committed secrets'),
  mail: Mail.optional().describe('Sends mail when a ticket escalates. Off unless set'),
  notices: Notices.optional().describe('Sends a chat message when a ticket needs a person. Off unless set'),
  devCritic: DevCritic.prefault({}).describe(
    "An optional agent review before the critic's, which uses no attempts",
  ),
  factory: Factory.prefault({}).describe('Settings of `flow: factory`'),
  branchPolicy: BranchPolicy.prefault({}).describe(
    "What to do when a ticket's branch has changed unexpectedly",
  ),
  lanes: Lanes.describe('A repository and its commands. NAME is the ticket label that selects the lane'),
});

export const Config = Sections.refine(
  ({ tracker, forge }) =>
    tracker.kind !== 'github' ||
    tracker.token !== undefined ||
    (forge.kind === 'github' && forge.appId !== undefined && forge.url === tracker.url),
  { path: ['tracker', 'token'], error: 'is required, unless the forge is a GitHub App with the same url' },
);
export type Config = z.infer<typeof Config>;
