import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { objectionTo } from '../../../src/adapters/agents/hook/judge.ts';
import { DEFAULT_PROTECTED } from '../../../src/basics/protection.ts';
import { tempDir } from '../../support/temp-dir.ts';
import { put } from '../process/host.ts';

function judge(tool_name, tool_input, worktree = '/no/such/worktree') {
  return objectionTo(
    { tool_name, tool_input },
    { worktree, globs: DEFAULT_PROTECTED, unlocked: ['yarn.lock'] },
  );
}

test.each([
  '.env',
  'api/.ENV',
  'src/../.github/workflows/ci.yml',
  '/no/such/worktree/package-lock.json',
  'web/yarn.lock',
  '.git/config',
  'vendor/.Git/hooks/pre-commit',
])('editing %s is denied', (file_path) => {
  expect(judge('Edit', { file_path })).toContain('is a protected path');
});

test.each(['src/env.ts', '.env.example', '.gitignore', 'yarn.lock', '/tmp/scratch/.env'])(
  'editing %s is allowed',
  (file_path) => {
    expect(judge('Edit', { file_path })).toBeUndefined();
  },
);

test('a link does not lead around the protection', () => {
  const worktree = tempDir();
  put(worktree, { '.github/workflows/ci.yml': '' });
  symlinkSync('.github/workflows', join(worktree, 'ci'));
  expect(judge('Write', { file_path: 'ci/new.yml' }, worktree)).toContain('.github/workflows/new.yml');
});

test('a patch is judged by the files that it names, not by what it says', () => {
  const patch = (body) => judge('apply_patch', { command: `*** Begin Patch\n${body}\n*** End Patch` });
  expect(patch('*** Update File: a.txt\n*** Move to: .env')).toContain('.env');
  expect(patch('*** Update File: release.sh\n@@\n git push\n+echo > .env')).toBeUndefined();
});

test.each([
  'git push',
  'npm test && /usr/bin/git -C . -c a=b push --force',
  'GIT_TRACE=1 timeout 30 git push',
  'bash -lc "git push origin HEAD"',
  'echo $(git push)',
  'if true; then git push; fi',
  'git reset --hard',
  'git reset HEAD~2',
  'git rebase -i main',
  'git commit --amend --no-edit',
  'echo KEY=1 >>.env',
  'cat > ".github/workflows/ci.yml" <<EOF\non: push\nEOF',
  'cd .github && rm -rf workflows/ci.yml',
  'echo x | tee -a .env.local',
  "sed -i 's/a/b/' package-lock.json",
  'cp .env.example .env',
  'rm -rf .git',
  "cat <<'EOF' > notes.md\nit's done\nEOF\ngit push",
])('the command %j is denied', (command) => {
  expect(judge('Bash', { command })).toBeDefined();
});

test.each([
  'git status && git diff HEAD~1 -- .github/workflows/ci.yml',
  'git log --grep "git push"',
  'git stash push',
  'git reset',
  'git reset HEAD src/a.py',
  'git reset HEAD~1 -- src/a.py',
  'echo "never git push; git reset --hard" > CONTRIBUTING.md',
  'grep -rn push src # git push',
  "cat > release.sh <<'EOF'\ngit push\necho x > .env\nEOF",
  'cat .env package-lock.json 2>&1 >/dev/null',
  'cp package-lock.json /tmp/',
  'sed -n 1,5p package-lock.json',
  "sed -i 's/x/.env/' README.md",
  'wc -l < package-lock.json',
  'cd /tmp && touch .env',
  'pytest -k "reset or push"',
  'rm -rf node_modules dist',
])('the command %j is allowed', (command) => {
  expect(judge('Bash', { command })).toBeUndefined();
});
