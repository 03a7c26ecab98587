import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installed } from './installed.ts';

export const packageTools = (...path) => join(installed('LANEKEEPER_PACKAGE_TOOLS'), ...path);

/** With these, npm runs every install script as it would for a user, and needs no network. */
export const offlineNpm = () => ({
  npm_config_cache: packageTools('npm-cache'),
  npm_config_registry: execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim(),
  npm_config_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
  npm_config_better_sqlite3_local_prebuilds: packageTools('prebuilds'),
});

export const pathWith = (node) => `${dirname(node)}:/usr/bin:/bin`;

/** What a clone would hold if everything were committed: no dist and no node_modules. */
export function copySource(to) {
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of listed.toString().split('\0').filter(existsSync)) cpSync(file, join(to, file));
}

/** An agent in one file that plans, builds and passes any ticket whose criterion is AC1. */
export const ONE_FILE_AGENT = `
const fs = require('node:fs');
const prompt = fs.readFileSync(0, 'utf8');
const roles = {
  planner: () => ({ approach: 'Add it.', files: ['src/sign.js', 'test/sign.test.js'], tasks: [{ text: 'Add it', criteria: ['AC1'] }] }),
  writer() {
    fs.writeFileSync('src/sign.js', 'exports.isPositive = (amount) => amount > 0;\\n');
    fs.writeFileSync('test/sign.test.js', "const assert = require('node:assert');\\nconst { isPositive } = require('../src/sign.js');\\ntest('a negative amount', () => assert.equal(isPositive(-1), false));\\n");
    return {};
  },
  critic: () => ({
    scores: { correctness: 4, codeQuality: 3, testCoverage: 2, readability: 1 },
    criteria: [...new Set(prompt.match(/\\bAC\\d+\\b/g))].map((id) => ({ id, met: true, evidence: 'src/sign.js:1' })),
    findings: [],
  }),
};
console.log(JSON.stringify(roles[process.env.LANEKEEPER_ROLE]?.() ?? { findings: [] }));
`;

export const TICKET = `---\nlabels: [api]\n---\n# Reject negative refunds\n\nRefunds accept any amount.\n\n## Acceptance criteria\n\n- A negative amount is rejected\n`;
