import { quoted } from '../../basics/quoted.ts';
import { appending, type Preparation, type Project } from './runner.ts';

export const NODE_PROJECT = /\.[cm]?[jt]sx?$/;

/**
 * Has every Node process of the command load `script` first, if `isRunner` holds there. Both are JavaScript, and may
 * use `program`, the real path of the process's script, `report`, a path to write to, and `given`. Whatever a runner
 * starts is left alone.
 */
export function preloading(
  { folder, commands }: Project,
  name: string,
  { isRunner, script, given }: { isRunner: string; script: string; given: unknown },
): Preparation {
  const source = `const fs = require('node:fs');
const program = fs.existsSync(process.argv[1] ?? '') ? fs.realpathSync(process.argv[1]) : '';
const report = ${JSON.stringify(`${folder}/${name}-report-`)} + process.pid;
const given = ${JSON.stringify(given)};
if (!process.env.LANEKEEPER_RUNNER && require('node:worker_threads').isMainThread && (${isRunner})) {
  process.env.LANEKEEPER_RUNNER = '${name}';
  ${script}
}
`;
  const option = `--require ${JSON.stringify(`${folder}/${name}.cjs`)}`;
  const files = { [`${name}.cjs`]: source };
  if (!commands.includes('NODE_OPTIONS')) return { lines: [appending('NODE_OPTIONS', [option])], files };
  // `NODE_OPTIONS=… jest` would replace ours, so a script in front of `node` adds them back.
  const node =
    '#!/bin/sh\nNODE_OPTIONS="${NODE_OPTIONS:-} $LANEKEEPER_PRELOADS" exec "$LANEKEEPER_NODE" "$@"\n';
  const lines = [
    appending('NODE_OPTIONS', [option]),
    appending('LANEKEEPER_PRELOADS', [option]),
    `[ -z "\${LANEKEEPER_NODE:-}" ] && LANEKEEPER_NODE=$(command -v node) && export LANEKEEPER_NODE PATH=${quoted(`${folder}/node-bin`)}:"$PATH"`,
  ];
  return { lines, files: { ...files, 'node-bin/node': node } };
}
