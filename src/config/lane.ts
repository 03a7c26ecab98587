import { posix } from 'node:path';
import * as z from 'zod';
import { Egress } from './egress.ts';
import { RoleAgents } from './role-agents.ts';
import { Count, CountOrZero, Flag, Text, TextList } from './values.ts';

export const FlowName = z.enum(['staged', 'factory']);

/** YAML reads the command `true` and the value `8080` as a boolean and a number. */
const Scalar = z.union([z.string(), z.number(), z.boolean()], {
  error: ({ input }) => (input === undefined ? 'is required' : 'must be one piece of text'),
});
const AnyText = Scalar.transform(String);

const OptionalCommand = AnyText.transform((line) => line.trim() || undefined).optional();

const Commands = z.strictObject({
  test: AnyText.pipe(z.string().trim().min(1, 'must not be empty')).describe('Runs the tests'),
  testSome: OptionalCommand.refine(
    (line) => line?.includes('{files}') ?? true,
    'must have {files} where the test files go',
  ).describe('Runs only the test files in `{files}`, for an unrecognised test runner'),
  setup: OptionalCommand.describe('Installs dependencies in a new worktree, and when a manifest changes'),
  format: OptionalCommand.describe(
    'Formats the code. Its edits to changed files are committed before any check',
  ),
  build: OptionalCommand.describe('Builds the code'),
  lint: OptionalCommand.describe('Checks the style of the code'),
  coverage: OptionalCommand.describe('Measures coverage and writes `coverageReport`'),
  scan: OptionalCommand.describe('Scans for vulnerabilities'),
  interface: OptionalCommand.describe(
    'Exercises the real application, for the agent that reviews its interface',
  ),
});

const BranchTemplate = Text.refine(
  (template) => !/[{}]/.test(template.replaceAll(/\{(?:epic|lane|key)\}/g, '')),
  'may use only the placeholders {epic}, {lane} and {key}',
).refine(
  (template) => !/[\s~^:?*[\\]|\.\.|\/[/.]|^[-/.]|[/.]$|\.lock$/.test(template),
  'must be a name that git accepts for a branch, such as {epic}-{lane}',
);

const WorktreePath = Text.refine(
  (path) => !/^[/~]|(?:^|\/)\.\.(?:\/|$)/.test(path),
  'must be a path inside the repository, such as coverage/lcov.info',
);

const Directory = Text.transform((path) =>
  posix.join(path.replaceAll('\\', '/'), '.').replace(/(?<=.)\/$/, ''),
).refine(
  (path) => !/^[/~]|^\.\.(?:\/|$)/.test(path),
  'must be a folder inside the repository, such as packages/api',
);

const PLACEHOLDERS = '{summary}, {lowerSummary}, {key}, {type}, {lane} and {epic}';
const Heading = Text.refine(
  (template) => !/[{}]/.test(template.replaceAll(/\{(?:summary|lowerSummary|key|type|lane|epic)\}/g, '')),
  `may use only the placeholders ${PLACEHOLDERS}`,
).refine((template) => !/[\r\n]/.test(template), 'must be one line');

const CommitRules = z.strictObject({
  subject: Heading.refine(
    (template) => template.includes('{key}'),
    'must hold {key}, which ties a commit to its ticket',
  )
    .optional()
    .describe('The commit subject. Default: `{summary} ({key})`'),
  signOff: Flag.default(false).describe("Adds `Signed-off-by`, in the name of git's configured user"),
});

const PullRequestRules = z.strictObject({
  title: Heading.optional().describe('The title. Default: `{key}: {summary}`'),
  draft: Flag.default(false).describe('Opens pull requests as drafts'),
  labels: TextList.default([]).describe('Labels for new pull requests'),
  reviewers: TextList.default([]).describe('Accounts or `org/team` names to request reviews from'),
});

const CheckRules = z.strictObject({
  ignore: TextList.default([]).describe('Names of checks to ignore; `*` matches any text'),
});

const Globs = TextList.default([]);

export const Lane = z.strictObject({
  repo: AnyText.pipe(z.string().trim())
    .default('')
    .describe('A checkout (its origin is used), a bare repository or a clone URL'),
  fallback: Text.optional().describe('The lane whose repository is used when `repo` is empty'),
  forgeRepo: Text.optional().describe(
    "The repository's name on the forge. Default: taken from the remote's URL",
  ),
  base: Text.default('main').describe('The branch that pull requests go into'),
  branch: BranchTemplate.default('{epic}-{lane}').describe(
    'The branch that pull requests come from. May use `{epic}`, `{lane}` and `{key}`',
  ),
  concurrency: Count.optional().describe('Maximum tickets worked on at once in this lane'),
  flow: FlowName.optional().describe('Overrides the top-level `flow`'),
  commands: Commands.describe('Shell commands, run in the worktree; `test` is required'),
  directory: Directory.optional().describe('The folder in which commands run. Default: the repository root'),
  knownFailures: z
    .enum(['tolerate', 'wait'])
    .default('tolerate')
    .describe('Whether to continue when a few tests already fail on the base branch'),
  env: z
    .record(z.string(), AnyText)
    .default({})
    .describe('Environment variables for the commands and the writer agent'),
  reuseSetup: Flag.default(false).describe(
    "Skips `setup` and copies an earlier ticket's install if the manifests match",
  ),
  network: Flag.default(true).describe('Lets sandboxed commands use the network. Does not affect `setup`'),
  egress: Egress.optional().describe('Restricts this lane to these hosts plus the top-level `egress`'),
  coverageReport: WorktreePath.optional().describe(
    'The LCOV or Cobertura report, relative to `directory` or the repository root',
  ),
  testReport: WorktreePath.optional().describe(
    'A glob of the JUnit XML files that `test` writes, for an unrecognised test runner',
  ),
  mutants: CountOrZero.default(8).describe(
    'How many small faults to insert in changed lines to check the tests; 0 disables this',
  ),
  commit: CommitRules.prefault({}).describe('Commit message settings'),
  pullRequest: PullRequestRules.prefault({}).describe('Pull request settings'),
  checks: CheckRules.prefault({}).describe('Settings for CI checks on pull requests'),
  protect: Globs.describe(
    'Globs to add to the protected paths, which agents may edit only if the plan names them',
  ),
  unprotect: Globs.describe('Globs to remove from the protected paths'),
  highRisk: Globs.describe('Globs of high-risk files, whose changes get extra review agents'),
  testFiles: Globs.describe('Extra globs that count as tests'),
  prompts: Text.optional().describe('A folder whose files override prompts of the same name in this lane'),
  rubric: Text.optional().describe("The critic's scoring rubric for this lane"),
  agents: RoleAgents.describe('Overrides entries of the top-level `agents`'),
});
export type Lane = z.infer<typeof Lane>;

export const Lanes = z
  .record(z.string().regex(/^\S+$/, 'cannot be a label. Leave out the spaces'), Lane)
  .superRefine((lanes, context) => {
    const names = Object.keys(lanes);
    if (names.length === 0) context.addIssue({ code: 'custom', message: 'must hold at least one lane' });
    for (const name of names) {
      const first = names.find((other) => other.toLowerCase() === name.toLowerCase());
      if (first === name) continue;
      const message = `differs from "${first}" only in letter case, which labels ignore. Rename one of them`;
      context.addIssue({ code: 'custom', path: [name], message });
    }
  });
