import { mkdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Host } from '../process/host.ts';
import { withPinnedFolder } from '../process/pinned-folder.ts';
import type { Confinement, Launch } from '../process/sandbox.ts';
import { withoutPresets } from './presets.ts';
import { startProxy } from './proxy.ts';

export type Limited = [Launch, Confinement];

/** Gives `run` the same launch with no network but the listed hosts, and adds the entries that would have allowed what was refused. */
export function withAllowList<Result extends { output: string }>(
  host: Pick<Host, 'env' | 'hookEntry'>,
  allow: string[],
  [launch, confinement]: Limited,
  run: (...limited: Limited) => Promise<Result>,
): Promise<Result & { refused: string[] }> {
  const folder = join(confinement.scratch, 'egress');
  mkdirSync(folder);
  return withPinnedFolder(folder, async (pinned) => {
    const proxy = await startProxy(withoutPresets(allow, { ...host.env, ...launch.env }), pinned, host.env);
    const relay = join(dirname(host.hookEntry), 'relay.js');
    const forwards = proxy.forwards.map((one) => `${one.host}:${one.port}`).join(' ');
    const { NODE_OPTIONS: nodeOptions = '', ...rest } = launch.env;
    // The company's proxy is for our side to use. A NO_PROXY of the lane's own stays.
    const env = Object.entries(rest).filter(
      ([name, value]) => !/_proxy$/i.test(name) || value !== host.env[name],
    );
    const { programs = [], scripts = [] } = confinement;
    const result = await run(
      {
        command: [process.execPath, relay, folder, forwards, nodeOptions, ...launch.command],
        env: Object.fromEntries(env),
      },
      {
        ...confinement,
        network: false,
        programs: [...programs, process.execPath],
        scripts: [...scripts, relay],
      },
    ).finally(() => proxy.close());
    const direct = (await portsTriedIn(result.output)).filter(
      (port) => !proxy.forwards.some((one) => one.port === port),
    );
    return {
      ...result,
      refused: [...new Set([...proxy.refused, ...direct.map((port) => `127.0.0.1:${port}`)])],
    };
  });
}

/**
 * A database client ignores the proxy and finds nothing listening in the sandbox. Only its error shows which port it
 * tried.
 */
async function portsTriedIn(output: string): Promise<number[]> {
  const lines = output.split('\n').filter((line) => /refused|(failed to|n't|not) connect/i.test(line));
  const named = lines.flatMap((line) =>
    Array.from(line.matchAll(/(?::|port\W{1,2})(\d{2,5})\b/g), ([, port]) => Number(port)),
  );
  if (named.length === 0) return [];
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => '')),
  );
  const listening = Array.from(tables.join('').matchAll(/:([\dA-F]{4}) \S+ 0A /g), ([, port = '']) =>
    parseInt(port, 16),
  );
  return named.filter((port) => listening.includes(port));
}
