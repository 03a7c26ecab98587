// Plays every role at once, after BENCH_AGENT_MS, and notes in BENCH_LOG when it started.
const { appendFileSync, readFileSync, writeFileSync } = require('node:fs');

const {
  LANEKEEPER_ROLE: role,
  LANEKEEPER_TICKET: key,
  BENCH_LOG,
  BENCH_AGENT_MS = 0,
  BENCH_DIFF_LINES = 20,
} = process.env;
appendFileSync(BENCH_LOG, `${role} ${Math.round(performance.timeOrigin)}\n`);
readFileSync(0);
const name = key.toLowerCase().replace('-', '');
const [source, test] = [`src/${name}.js`, `test/${name}.test.js`];

setTimeout(() => {
  if (role === 'planner') {
    console.log(
      JSON.stringify({
        approach: 'Add it.',
        files: [source, test],
        tasks: [{ text: 'Add it', criteria: ['AC1'] }],
      }),
    );
  } else if (role === 'writer') {
    const lines = Array.from(
      { length: Number(BENCH_DIFF_LINES) },
      (_, index) => `exports.rule${index} = (amount) => amount > ${index};\n`,
    );
    writeFileSync(source, lines.join(''));
    const checks = lines.map(
      (_, index) => `  assert.deepEqual([${index}, ${index + 1}].map(rules.rule${index}), [false, true]);\n`,
    );
    const imports = `const assert = require('node:assert');\nconst rules = require('../${source}');\n`;
    writeFileSync(test, `${imports}test('${name}', () => {\n${checks.join('')}});\n`);
  } else {
    const scores = { correctness: 4, codeQuality: 3, testCoverage: 2, readability: 1 };
    console.log(
      JSON.stringify({ scores, criteria: [{ id: 'AC1', met: true, evidence: `${source}:1` }], findings: [] }),
    );
  }
}, Number(BENCH_AGENT_MS));
