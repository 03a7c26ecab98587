import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { GitPluginError, simpleGit } from 'simple-git';
import { messageOf, ServiceError } from '../../basics/errors.ts';
import { startAwakeTimer } from '../process/awake-timer.ts';

export interface GitCall {
  input?: string;
  env?: Record<string, string>;
  config?: string[];
  cwd?: string;
  /** Exit codes that are answers, besides 0. */
  accept?: number[] | 'any';
  /** The call talks to another repository, and is given up when that falls silent. */
  remote?: boolean;
  /** Git is stopped once it has printed more than `bytes`, and the call throws `error`. */
  limit?: { bytes: number; error: Error };
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  text: string;
  stderr: string;
}

export type Git = (args: string[], call?: GitCall) => Promise<GitResult>;

/** The lists go on filling until the pipes end. */
interface Ending {
  exitCode: number;
  stdOut: Buffer[];
  stdErr: Buffer[];
}

const REMOTE_SILENCE_MS = 5 * 60_000;

/** Set when the daemon is started from a git hook or alias, and would point our calls at that repository. */
const AMBIENT =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|CONFIG_PARAMETERS|TRACE.*|.*OBJECT_DIRECTOR.*)$/;

/** Git gives no code for these, but its language is fixed. What a remote says of its own disk is left out. */
const DISK_FAULT =
  /^(?!remote: ).*(No space left on device|Out of diskspace|quota exceeded|File too large|Read-only file system|Input\/output error)/m;

const NEVER_PROMPT = {
  GIT_TERMINAL_PROMPT: '0',
  // Set but empty, it also keeps git from core.askPass.
  GIT_ASKPASS: '',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS: 'false',
  SSH_ASKPASS_REQUIRE: 'force',
};

const CONFIG = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.quotePath=false',
  'submodule.recurse=false',
];

/** Git with the operator's identity, signing and credentials, and with no hooks. */
export function createGit(
  operatorEnv: Record<string, string>,
  baseEnv: Record<string, string>,
  signal: AbortSignal,
): Git {
  const inherited = Object.fromEntries(Object.entries(operatorEnv).filter(([name]) => !AMBIENT.test(name)));
  return async (args, call = {}) => {
    const config = [...CONFIG, ...(call.config ?? [])];
    const env = {
      ...inherited,
      ...NEVER_PROMPT,
      LC_ALL: 'C',
      GIT_LFS_SKIP_SMUDGE: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      // simple-git sleeps for 50 ms after a command that prints nothing. A trace line keeps it from doing so.
      ...(call.remote ? {} : { GIT_TRACE: '1' }),
      ...baseEnv,
      ...call.env,
    };
    const failure = (reason: string): ServiceError =>
      new ServiceError('git', call.remote ? 'transient' : 'permanent', `git ${args[0]} failed: ${reason}`);
    let ended: Ending = { exitCode: 0, stdOut: [], stdErr: [] };
    const cutOff = new AbortController();
    const pipes: NodeJS.ReadableStream[] = [];
    let printedBytes = 0;
    const silent = (): void => cutOff.abort(failure('the remote fell silent.'));
    const silence = call.remote ? startAwakeTimer(REMOTE_SILENCE_MS, silent) : undefined;
    const abort = (): void => cutOff.abort(signal.reason);
    signal.addEventListener('abort', abort);
    try {
      signal.throwIfAborted();
      await simpleGit({
        baseDir: call.cwd ?? '/',
        abort: cutOff.signal,
        config,
        // simple-git's checks are for values from strangers. These are the operator's own, or constants.
        allowEnvironment: Object.keys(env),
        allowConfig: config.map((entry) => entry.slice(0, entry.indexOf('='))),
        unsafe: { allowUnsafeConfigEnvCount: true },
        // An SSH master connection outlives git and holds its pipes open.
        // Neither may be false: simple-git would then keep a promise for every call, for ever.
        completion: { onClose: true, onExit: call.remote ? 200 : true },
        // For an empty string, simple-git would leave stdin open.
        input: () => (call.input === undefined ? undefined : Buffer.from(call.input)),
        errors(error, result) {
          ended = result;
          return error instanceof GitPluginError ? error : undefined;
        },
      })
        .outputHandler((_command, stdout, stderr) => {
          pipes.push(stdout, stderr);
          for (const pipe of pipes) pipe.on('data', () => silence?.refresh());
          stdout.on('data', (chunk: Buffer) => {
            printedBytes += chunk.length;
            if (call.limit && printedBytes > call.limit.bytes) cutOff.abort(call.limit.error);
          });
        })
        .env(env)
        .raw(args);
      // Git can exit before all that it printed has been read.
      if (!call.remote) await Promise.all(pipes.map((pipe) => finished(pipe, { signal, writable: false })));
    } catch (cause) {
      signal.throwIfAborted();
      cutOff.signal.throwIfAborted();
      throw failure(messageOf(cause));
    } finally {
      silence?.clear();
      signal.removeEventListener('abort', abort);
      // A transport or hook that outlives git would hold these open, and with them this process.
      for (const pipe of pipes) if (pipe instanceof Readable) pipe.destroy();
    }
    signal.throwIfAborted();
    cutOff.signal.throwIfAborted();
    const { exitCode } = ended;
    const stdout = Buffer.concat(ended.stdOut);
    const stderr = Buffer.concat(ended.stdErr)
      .toString()
      .replace(/^[\d:.]+ \S+ +trace: .*\n/gm, '')
      .trim();
    const diskFault = exitCode === 0 ? undefined : DISK_FAULT.exec(stderr)?.[1];
    if (diskFault !== undefined) {
      const message = `git ${args[0]} cannot use the disk (${diskFault}). Check that it has room and is writable.`;
      throw new ServiceError('store', 'transient', message);
    }
    if (exitCode === 0 || call.accept === 'any' || call.accept?.includes(exitCode)) {
      return { exitCode, stdout, text: stdout.toString(), stderr };
    }
    throw failure(stderr.slice(-2000));
  };
}

export function nulSeparated(text: string): string[] {
  return text.split('\0').filter((item) => item !== '');
}

/** What `git config --null --list` or `--get-regexp` printed. Of a key that is set twice, the last value holds. */
export function settingsIn(text: string): Map<string, string> {
  return new Map(
    nulSeparated(text).map((entry) => {
      // A key with no value is true.
      const [key = '', value = 'true'] = entry.split(/\n(.*)/s);
      return [key, value];
    }),
  );
}
