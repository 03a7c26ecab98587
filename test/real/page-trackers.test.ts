import { expect, onTestFinished, test } from 'vitest';
import { listen, LISTENING, lookAt, press, shows, textsOf, useChromium, visit } from '../support/browser.ts';
import { scriptedCli } from '../support/coding-clis.ts';
import { startGitea } from '../support/gitea.ts';
import { createGiteaIssuesWorld } from '../support/real-lanes.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { createWorld, rejecting } from '../support/world/index.ts';

const open = useChromium();

async function file(page, summary) {
  await visit(page, '/submit');
  await page.getByLabel('Summary').fill(summary);
  await page.getByLabel('Description').fill('It fails:\n```js\nparse("+1")');
  await page.getByLabel('Acceptance criteria').fill('+ sign is accepted');
  await press(page, 'File the ticket');
  await shows(page, 'h1', summary);
}

test('with Jira, the form files there, the queue has titles, and the page says which comments apply', async () => {
  const world = await createWorld({
    config: { ...LISTENING, limits: { attempts: 1 } },
    critic: [rejecting('Zero is accepted.', 'src/pay1.js')],
  });
  await world.cli('pause');
  const page = await open((await listen(world)).url);

  await file(page, 'Accept numbers after #');
  expect(page.url()).toMatch(/\/tickets\/PAY-1$/);
  await visit(page, '/');
  await shows(page, '#queue', 'PAY-1 Accept numbers after #');
  await press(page, 'Resume');
  await shows(page, '#needs', 'waits for approval');
  await shows(page, '#spend .figure', 'unknown');
  await page.locator('#needs a').click();
  await shows(page, '#plans', 'AC1: + sign is accepted');
  expect(await textsOf(page, '#steer li')).toEqual(['Approve plan v1: @agent approve']);
  expect(await page.getByRole('link', { name: 'comment in Jira' }).getAttribute('href')).toMatch(
    /\/browse\/PAY-1$/,
  );

  world.jira.move('PAY-1', 'Plan Approved');
  await shows(page, '#steer', 'Override: @agent override REASON');
  await shows(page, '.diff .finding', 'Zero is accepted.');
  await lookAt(page, 'jira');
  world.jira.comment('PAY-1', '@agent override Zero is wanted');
  await shows(page, '#waived', /Dana.* waived[^]*Zero is wanted/);
});

test('with a real Gitea, a ticket goes from the form to a merged pull request', async () => {
  const gitea = await startGitea();
  onTestFinished(() => gitea.close());
  const { world, name, issues } = await createGiteaIssuesWorld(gitea, {
    config: { ...LISTENING, limits: { checksGrace: '1ms' } },
  });
  const page = await open((await listen(world)).url);

  await file(page, 'Accept numbers after #');
  await shows(page, '#plans', 'AC1: + sign is accepted');
  expect((await issues.get(1)).title).toBe('Accept numbers after #');
  await issues.comment(1, '@agent approve');
  await shows(page, '#note', 'waits for review');
  expect(await page.locator('#facts a').evaluateAll((links) => links.map(({ href }) => href))).toEqual(
    ['pulls/2', 'issues/1'].map((path) => `${gitea.url}/acme/${name}/${path}`),
  );
  await shows(page, '#criteria', /\+ sign is accepted\s+met/);
  await lookAt(page, 'gitea');
  await gitea.merge(name, 2);
  await shows(page, '#note', 'Finished.');
});

test("Claude Code's live output is appended, and keeps the reader's place and selection", async () => {
  const allowed = [];
  const turns = Array.from({ length: 9 }, (_, turn) => new Promise((resolve) => (allowed[turn] = resolve)));
  const model = await startScriptedModel(async ({ turn }) => {
    await turns[turn];
    return { shell: `seq -f 'turn ${turn} line %g' 10` };
  });
  const allow = (until) => allowed.slice(0, until).forEach((resolve) => resolve());
  const world = await createWorld({ config: LISTENING });
  await world.planAndApprove('PAY-7');
  world.configure({ agents: { writer: scriptedCli('claude', model.url) } });
  const page = await open((await listen(world)).url);
  const output = page.locator('.agent pre');
  const place = () =>
    output.evaluate(({ scrollTop, scrollHeight, clientHeight }) => ({
      scrollTop,
      isAtEnd: scrollHeight - scrollTop - clientHeight < 2,
      selected: String(getSelection()).trim(),
    }));

  allow(2);
  await shows(page, '.agent pre', 'turn 1 line 10');
  expect((await place()).isAtEnd).toBe(true);
  await output.evaluate((element) => {
    element.scrollTop = 20;
    getSelection().selectAllChildren([...element.children].find((line) => line.textContent.includes('Bash')));
  });
  const before = await place();
  expect(before.selected).toContain("Bash seq -f 'turn 0");

  allow(8);
  await shows(page, '.agent pre', 'turn 7 line 10');
  expect(await place()).toEqual(before);
  expect((await output.textContent()).match(/^turn \d line \d+$/gm)).toHaveLength(80);
  await lookAt(page, 'live');
});
