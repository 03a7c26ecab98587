// Loaded into the agent and the tests, whose CPU time the daemon's children would otherwise count as ours.
const { appendFileSync } = require('node:fs');

process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  appendFileSync(process.env.BENCH_CPU_LOG, `${(user + system) / 1000}\n`);
});
