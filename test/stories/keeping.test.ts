import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, DESCRIPTION } from '../support/world/index.ts';

test('a backup of a run that was once recovered keeps the later spend, however often it is restored', async () => {
  const world = await createWorld();
  const copy = join(world.dir, 'backup');
  await world.plan('PAY-7');
  world.loseState();
  await world.settle();
  await world.cli('backup', copy);
  world.jira.move('PAY-7', 'Plan Approved');
  await world.settle();

  for (let restores = 0; restores < 2; restores++) {
    world.loseState();
    cpSync(copy, world.stateDir, { recursive: true });
    await world.settle();
    expect(JSON.parse((await world.cli('status', 'PAY-7', '--json')).stdout).spend.calls).toBe(3);
    expect(world.jira.property('PAY-7').spend.calls).toBe(3);
  }
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
});

test('retention drops old copies of filed tickets, and no other file, and a duplicate is still known', async () => {
  const world = await createWorld({
    config: { retention: '30d', doors: { folder: 'inbox', settle: '1ms' } },
  });
  const [kept, inbox] = [join(world.stateDir, 'submissions'), join(world.dir, 'inbox')];
  const ticket = (summary) => `---\nlabels: [api]\n---\n# ${summary}\n\n${DESCRIPTION}`;
  const submit = (summary) => world.start(['submit', '-'], { input: ticket(summary) }).ended;
  await world.cli('pause');
  const first = await submit('Typed');
  mkdirSync(inbox);
  writeFileSync(join(inbox, 'dropped.md'), ticket('Dropped'));
  await world.settle();
  const fix = world.jira.intercept(({ path }) => (path.endsWith('/issue') ? { status: 503 } : undefined));
  expect((await submit('Unfiled')).code).not.toBe(0);
  fix();
  const refused = join(kept, 'waiting', 'rejected', `${'a'.repeat(24)}.md`);
  mkdirSync(join(refused, '..'), { recursive: true });
  writeFileSync(refused, ticket('Refused'));
  writeFileSync(join(kept, 'notes.md'), '# Mine\n');
  const longAgo = new Date(Date.now() - 31 * 86_400_000);
  for (const dir of [kept, inbox])
    for (const name of readdirSync(dir, { recursive: true })) utimesSync(join(dir, name), longAgo, longAgo);
  await submit('Recent');

  await world.settle();

  const headings = readdirSync(kept)
    .filter((name) => name.endsWith('.md'))
    .map((name) => /^# (.*)/m.exec(readFileSync(join(kept, name), 'utf8'))[1]);
  expect(headings.toSorted()).toEqual(['Mine', 'Recent', 'Unfiled']);
  expect(existsSync(refused)).toBe(true);
  expect(readdirSync(join(inbox, 'filed'))).toEqual(['PAY-2-dropped.md']);
  expect((await submit('Typed')).stdout.trim().split('\n').at(-1)).toBe(
    first.stdout.trim().split('\n').at(-1),
  );
  expect(() => world.jira.status('PAY-4')).toThrow(/does not exist/);
});
