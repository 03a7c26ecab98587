import { isAbsolute } from 'node:path';
import { endpointsIn, entriesIn } from '../../basics/hosts.ts';
import type { AgentSpec } from '../../config/agent.ts';
import type { Host } from '../process/host.ts';
import { runConfined, type ConfinedResult } from '../process/run-confined.ts';
import type { ProcessResult } from '../process/run-process.ts';
import type { Confinement, Launch } from '../process/sandbox.ts';
import { commandOf } from './options.ts';

/** Variables that name a file of a provider's credentials. */
const KEY_FILES = [
  'GOOGLE_APPLICATION_CREDENTIALS',
  'CLAUDE_CODE_CLIENT_CERT',
  'CLAUDE_CODE_CLIENT_KEY',
  'CODEX_CA_CERTIFICATE',
];

const ENDPOINT = /(_URL|_API_BASE|_ENDPOINT|_HOST)$/;

type Place = Pick<Confinement, 'worktree' | 'access' | 'scratch' | 'readable' | 'hidden'> & {
  allow: string[] | undefined;
};

/** Runs an agent's program in the sandbox, if there is one, with that program in view. */
export async function runLaunch(
  { sandbox, ...host }: Host,
  spec: AgentSpec,
  { program, launch, place }: { program: string; launch: Launch; place: Place },
  run: (launch: Launch) => Promise<ProcessResult>,
): Promise<ConfinedResult> {
  if (sandbox === null) return { ...(await run(launch)), refused: [] };
  // `--config=/etc/reviewer.json` names a file too.
  const named = commandOf(spec)
    .args.map((arg) => arg.replace(/^--?[\w-]+=/, ''))
    .filter((arg) => isAbsolute(arg));
  const own =
    spec.kind === 'command'
      ? { scripts: [program, ...named] }
      : {
          programs: [program, process.execPath, ...KEY_FILES.flatMap((name) => launch.env[name] ?? [])],
          scripts: [...named, host.hookEntry],
        };
  return runConfined({ ...host, sandbox }, launch, { ...place, ...own, network: true }, run);
}

/** Where the config says that this agent's model is: in its `hosts`, its arguments or its own variables. */
export function configuredHosts(spec: AgentSpec): string[] {
  return [
    ...(spec.hosts ?? []),
    ...commandOf(spec).args.flatMap(entriesIn),
    ...endpointsIn(spec.env, ENDPOINT),
  ];
}

export function missingProgram(spec: AgentSpec): string {
  const { name } = commandOf(spec);
  return name.includes('/') ? `${name} does not exist or is not executable.` : `${name} is not on PATH.`;
}
