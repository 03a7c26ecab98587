import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { lookAt, photograph, press, shows, useChromium } from '../support/browser.ts';
import { scriptedCli } from '../support/coding-clis.ts';
import { startFakeJira } from '../support/fake-jira/index.ts';
import { DESCRIPTION, freeShippingModel, SUMMARY } from '../support/free-shipping.ts';
import { startGitea } from '../support/gitea.ts';
import { pathWith } from '../support/package-tools.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { tempDir } from '../support/temp-dir.ts';
import { writeFiles } from '../support/world/agents.ts';
import { until } from '../support/world/index.ts';

const blocksOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/```sh\n([^]*?)```/g)].map(([, text]) => text);
const [INIT, DOCTOR, RUN, INIT_JIRA] = blocksOf('README.md')
  .flatMap((block) => block.split('\n'))
  .filter((line) => line.startsWith('lanekeeper '))
  .map((line) => line.replace(/ +#.*/, ''));

const open = useChromium();

let gitea;
beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea?.close());

/** Someone with Lanekeeper installed, and Claude Code signed in to a scripted model. Gives a way to type commands. */
async function newUser(variables = {}) {
  const model = await startScriptedModel(freeShippingModel);
  const claude = scriptedCli('claude', model.url);
  const home = tempDir();
  const bin = join(home, 'bin');
  mkdirSync(bin);
  symlinkSync(resolve(inject('buildDir'), 'cli.js'), join(bin, 'lanekeeper'));
  symlinkSync(claude.command[0], join(bin, 'claude'));
  writeFiles(home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' });
  const env = { PATH: `${bin}:${pathWith(process.execPath)}`, HOME: home, ...claude.env, ...variables };
  return { home, type: (lines, cwd) => execa('sh', ['-ec', lines], { cwd, env, extendEnv: false }) };
}

/** The same, in a checkout of the sample project from Gitea, with a token. */
async function giteaUser(repository, { isPrivate = true, ...variables } = {}) {
  const { home, type } = await newUser({ GITEA_TOKEN: gitea.config.token, ...variables });
  const cwd = join(home, repository);
  const url = await gitea.createRepository(repository, { isPrivate });
  cpSync('examples/demo/repositories/api', cwd, { recursive: true });
  await type(
    `git init -b main && git add . && git commit -m Start
    git push ${gitea.pushUrl(repository)} main && git remote add origin ${url}`,
    cwd,
  );
  await gitea.untilItTakesPullRequests(repository);
  return (lines) => type(lines, cwd);
}

test('the tutorial leads to a merged pull request', async () => {
  const [, sample, configure, run, merge] = blocksOf('docs/tutorial.md');
  const fields = readFileSync('docs/tutorial.md', 'utf8').split('| Field | Type this |')[1].split('\n\n')[0];
  const [summary, description, ...criteria] = fields.match(/(?<=\| `).*(?=`)/g);
  const { home, type } = await newUser();
  const shop = join(home, 'tutorial/shop');

  await type(sample, process.cwd());
  await type(configure.replace('7420', '0'), shop);
  const daemon = type(`exec ${run}`, shop);
  onTestFinished(() => void daemon.kill());
  let log = '';
  daemon.stderr.on('data', (chunk) => (log += chunk));
  const page = await open(await until(() => /http:[^"]+\/sign-in\/\w+/.exec(log)?.[0]));
  await page.getByRole('link', { name: 'New ticket' }).click();
  await page.getByLabel('Summary').fill(summary);
  await page.getByLabel('Description').fill(description);
  await page.getByLabel('Acceptance criteria').fill(criteria.join('\n'));
  await press(page, 'File the ticket');
  await press(page, 'Approve plan v1');
  await shows(page, '#note', /Pull request #1 .*waits for review/);
  await shows(page, '#criteria', 'failed an assertion');
  await lookAt(page, 'tutorial');
  await type(merge, home);
  await shows(page, '#facts', 'DONE');
  daemon.kill();

  expect((await daemon).exitCode).toBe(0);
  expect((await type('npm test', shop)).stdout).toContain('ships for free');
});

test('with no Jira, two commands and one label give a first plan', async () => {
  const type = await giteaUser('my-shop');
  const issues = gitea.issues('my-shop');

  await type(`${INIT} --forge gitea`);
  const daemon = type(`exec ${RUN}`);
  onTestFinished(() => void daemon.kill());
  await until(async () => (await gitea.call('acme', 'GET', '/repos/acme/my-shop/labels')).length === 8);
  await issues.label(await issues.open({ title: SUMMARY, body: DESCRIPTION }), 'lk-ready-for-planning');
  await until(async () => (await issues.said(1)).some((text) => text.includes('MY-SHOP-1-plan-v1.md')));
  daemon.kill();

  expect((await daemon).exitCode).toBe(0);
});

test("the README's commands take a ticket from Jira to a pull request on Gitea", async () => {
  const jira = await startFakeJira();
  onTestFinished(() => jira.close());
  const { url, email, token } = jira.config;
  const type = await giteaUser('shop', {
    isPrivate: false,
    JIRA_URL: url,
    JIRA_EMAIL: email,
    JIRA_API_TOKEN: token,
  });

  await type(`${INIT_JIRA} --forge gitea`);
  await type(DOCTOR);
  const key = jira.create({
    summary: SUMMARY,
    description: DESCRIPTION,
    labels: ['api'],
    status: 'Ready for Planning',
  });
  const daemon = type(`exec ${RUN}`);
  onTestFinished(() => void daemon.kill());
  await until(() => jira.attachments(key).length > 0);
  jira.move(key, 'Plan Approved');
  const { head } = await until(async () => (await gitea.pullRequests('shop'))[0]);
  await until(async () => (await gitea.gate('shop', head)) === 'success');
  daemon.kill();

  expect((await daemon).exitCode).toBe(0);
  expect(await gitea.pullRequests('shop')).toMatchObject([{ branch: `${key}-api`, state: 'open' }]);
  const page = await open(`${gitea.url}/acme/shop/pulls/1`);
  await shows(page, '.markup table', /ships for free[^]*failed an assertion/);
  await photograph(page, 'gitea-pull-request');
});
