// Plays every role at once. As the writer it applies the patch that it is given.
const { execFileSync } = require('node:child_process');
const { readFileSync } = require('node:fs');

const patch = process.argv[2];
readFileSync(0);
const files = [...readFileSync(patch, 'utf8').matchAll(/^\+\+\+ b\/(.*?)\t?$/gm)].map(([, path]) => path);

if (process.env.LANEKEEPER_ROLE === 'planner') {
  const tasks = [{ text: 'Make the change', criteria: ['AC1'] }];
  console.log(JSON.stringify({ approach: 'As the commit does it.', files, tasks }));
} else if (process.env.LANEKEEPER_ROLE === 'writer') {
  execFileSync('git', ['apply', patch]);
} else {
  const scores = { correctness: 4, codeQuality: 3, testCoverage: 2, readability: 1 };
  const criteria = [{ id: 'AC1', met: true, evidence: `${files[0]}:1` }];
  console.log(JSON.stringify({ scores, criteria, findings: [] }));
}
