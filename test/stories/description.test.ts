import { expect, test } from 'vitest';
import { startFakeBitbucket } from '../support/fake-forges/bitbucket.ts';
import { createWorld, planFor, TEN_OUT_OF_TEN } from '../support/world/index.ts';

const finding = (severity, line, text) => ({
  severity,
  dimension: 'codeQuality',
  file: 'src/pay7.js',
  line,
  text,
});
const FINDINGS = [
  finding('suggestion', 500, 'The name is terse.'),
  finding('important', 2, 'NaN gets through, @ana <b>.'),
];
const DOUBTFUL = {
  planner: ({ key }) =>
    planFor(key, {
      approach: 'Check the sign, since the gateway does not.',
      assumptions: [{ question: 'Is zero a refund?', default: 'No.', impact: 'high' }],
    }),
  critic: { ...TEN_OUT_OF_TEN, findings: FINDINGS },
};

async function reworked(world) {
  world.forge.requestChanges(1, { body: 'Again.' });
  await world.settle();
}

test('all that a reviewer needs is unfolded, and each remaining finding is on its line, once', async () => {
  const world = await createWorld(DOUBTFUL);
  await world.build('PAY-7');

  const [unfolded] = world.forge.pullRequests[0].body.split('<details>');
  expect(unfolded).toMatch(
    /since the gateway does not[^]*\| AC1: A negative[^]*important.*`src\/pay7\.js:2`: NaN[^]*suggestion.*terse/,
  );
  expect(unfolded).toMatch(/Is zero a refund\? Assumed: No\.[^]*Waived or not checked[^]*mutants: not run/);
  for (const name of ['plan-v1', 'review-1'])
    expect(unfolded).toMatch(new RegExp(`\\[PAY-7-${name}\\.md\\]\\(http.*/secure/attachment/\\d+/`));
  expect(unfolded).not.toMatch(/@ana|<b>/);

  await reworked(world);
  expect(world.forge.threads(1)).toEqual([
    [expect.stringMatching(/^lanekeeper: \*\*important.*NaN gets through/)],
  ]);
  expect(world.forge.requests.filter(({ status }) => status === 422)).toHaveLength(1);
});

test('`@agent` under a finding hands that finding over', async () => {
  const world = await createWorld(DOUBTFUL);
  await world.build('PAY-7');
  const [{ id }] = await (
    await fetch(`${world.forge.url}/repos/acme/api/pulls/1/comments`, {
      headers: { authorization: `Bearer ${world.forge.config.token}` },
    })
  ).json();

  world.forge.remark(1, { comments: [{ file: 'src/pay7.js', line: 2, text: '@agent' }] }, id);
  await world.settle();

  expect(world.calls('writer')[1].prompt).toMatch(/request C1[^<]*NaN gets through/);
});

test('Bitbucket gets no HTML', async ({ onTestFinished }) => {
  const world = await createWorld({
    ...DOUBTFUL,
    files: { 'PULL_REQUEST_TEMPLATE.md': '## Risks\n<!-- Be frank -->\n' },
  });
  const bitbucket = await startFakeBitbucket({ repositories: { 'acme/api': world.origin.path } });
  onTestFinished(bitbucket.close);
  world.configure({ forge: bitbucket.config });

  await world.build('PAY-7');

  expect(bitbucket.pullRequests[0].body).toMatch(/NaN gets through[^]*## Risks/);
  expect(bitbucket.pullRequests[0].body).not.toContain('<');
  expect(bitbucket.threads(1)).toHaveLength(1);
});

test("the repository's template keeps its sections and empty boxes, and what is known is filled in", async () => {
  const template =
    '\uFEFF## Type of change\r\n- [ ] Fix\r\n\r\n## Description\r\n<!-- Why? -->\r\n\r\n## Related issue\r\n\r\n## How was it tested?\r\n\r\n## Checklist\r\n- [ ] I have read the guide\r\n';
  const world = await createWorld({ files: { '.github/PULL_REQUEST_TEMPLATE.md': template } });
  await world.build('PAY-7');
  const [pull] = world.forge.pullRequests;

  expect(pull.body).toMatch(
    /^## Type of change\n- \[ \] Fix\n\n## Description\n[^]*Add pay7[^]*## Related issue\n\n\[PAY-7\]\(http[^]*tested\?\n\nThe part on PAY-7[^]*- \[ \] I have read/,
  );
  expect(pull.body).not.toContain('[x]');

  pull.body = pull.body.replace('[ ] Fix', '[x] Fix').replaceAll('\n', '\r\n');
  await reworked(world);
  expect(pull.body).toMatch(/\[x\] Fix[^]*Round 2, critic/);
});

test.for([
  { what: 'edited', edit: (body) => body.replace('Add pay7.', 'My own words.') },
  { what: 'removed', edit: () => 'My own words.' },
])(
  'a title, a label and an account that a person has $what stay so, and the news comes as a comment',
  async ({ edit }) => {
    const world = await createWorld({
      lane: { pullRequest: { draft: true, labels: ['bot'], reviewers: ['lead'] } },
    });
    await world.build('PAY-7');
    const [pull] = world.forge.pullRequests;
    const theirs = {
      title: 'Refunds, at last',
      body: edit(pull.body),
      labels: [],
      reviewers: [],
      isDraft: false,
    };
    Object.assign(pull, theirs);

    await reworked(world);

    expect(pull).toMatchObject(theirs);
    expect(world.forge.replies(1)[0]).toMatch(/description has been edited[^]*Round 2, critic/);
  },
);

test('what a person adds around our title is kept when a second ticket joins', async () => {
  const world = await createWorld();
  await world.build('PAY-7');
  world.forge.pullRequests[0].title = `[urgent] ${world.forge.pullRequests[0].title}`;

  await world.build('PAY-8');

  expect(world.forge.pullRequests[0].title).toBe('[urgent] PAY-100-api: PAY-7, PAY-8');
});
