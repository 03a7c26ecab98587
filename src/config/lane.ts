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
  ).describe('Runs only the test files in `{files}`, for a runner that is not recognised'),
  setup: OptionalCommand.describe('Installs dependencies in a new worktree, and when a manifest changes'),
  format: OptionalCommand.describe(
    "Formats the code; its edits to the change's own files are committed before the gates",
  ),
  build: OptionalCommand.describe('Builds the code'),
  lint: OptionalCommand.describe('Checks the style of the code'),
  coverage: OptionalCommand.describe('Measures coverage and writes `coverageReport`'),
  scan: OptionalCommand.describe('Scans for vulnerabilities'),
  interface: OptionalCommand.describe('Drives the real application for the interface reviewer'),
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
    .describe('The subject of each commit; absent, `{summary} ({key})`'),
  signOff: Flag.default(false).describe("Adds `Signed-off-by`, in the name of git's configured user"),
});

const PullRequestRules = z.strictObject({
  title: Heading.optional().describe('Its title; absent, `{key}: {summary}`'),
  draft: Flag.default(false).describe('Opens it as a draft'),
  labels: TextList.default([]).describe('Labels that it gets when it opens'),
  reviewers: TextList.default([]).describe('Accounts, or `org/team`, asked for a review when it opens'),
});

const CheckRules = z.strictObject({
  ignore: TextList.default([]).describe(
    'Names of checks that neither fail a ticket nor are waited for; `*` stands for any text',
  ),
});

const Globs = TextList.default([]);

export const Lane = z.strictObject({
  repo: AnyText.pipe(z.string().trim())
    .default('')
    .describe('A checkout (its origin is used), a bare repository or a clone URL'),
  fallback: Text.optional().describe('The lane whose repository is used when `repo` is empty'),
  forgeRepo: Text.optional().describe(
    "The repository's name on the forge; absent, read from the remote's URL",
  ),
  base: Text.default('main').describe('The branch that pull requests go into'),
  branch: BranchTemplate.default('{epic}-{lane}').describe(
    'The branch that passed work lands on, from `{epic}`, `{lane}` and `{key}`',
  ),
  concurrency: Count.optional().describe('A lower limit on tickets worked on at once in this lane'),
  flow: FlowName.optional().describe('Replaces `flow` for this lane'),
  commands: Commands.describe('Shell lines, run in the worktree; `test` is required'),
  directory: Directory.optional().describe(
    'The folder of the repository in which the commands run; absent, its top',
  ),
  knownFailures: z
    .enum(['tolerate', 'wait'])
    .default('tolerate')
    .describe('Whether work goes on past a few tests that fail on the base too'),
  env: z.record(z.string(), AnyText).default({}).describe("Variables for this lane's commands and writer"),
  reuseSetup: Flag.default(false).describe(
    'Copies what `setup` installed from an earlier ticket with the same manifests, instead of running it',
  ),
  network: Flag.default(true).describe('Whether sandboxed commands other than `setup` reach the network'),
  egress: Egress.optional().describe('Limits this lane to these hosts, and those in `egress`'),
  coverageReport: WorktreePath.optional().describe(
    "The LCOV or Cobertura report, as a path from `directory` or from the repository's top",
  ),
  testReport: WorktreePath.optional().describe(
    'A glob of the JUnit XML files that `test` writes, for a runner that is not recognised',
  ),
  mutants: CountOrZero.default(8).describe(
    'How many small faults are tried on the changed lines; 0 turns that off',
  ),
  commit: CommitRules.prefault({}).describe("The team's rules for commit messages"),
  pullRequest: PullRequestRules.prefault({}).describe("The team's rules for pull requests"),
  checks: CheckRules.prefault({}).describe("How the forge's checks count"),
  protect: Globs.describe('Globs added to the protected paths'),
  unprotect: Globs.describe('Globs taken out of the protected paths'),
  highRisk: Globs.describe('Globs whose change calls the high-risk panel'),
  testFiles: Globs.describe('Extra globs that count as tests'),
  prompts: Text.optional().describe('A folder whose files replace prompts of the same name in this lane'),
  rubric: Text.optional().describe('The rubric file for this lane'),
  agents: RoleAgents.describe('Replaces entries of `agents` for this lane'),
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
