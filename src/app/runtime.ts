export interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
}

/** Where the packaged prompts, rubrics, examples and entry points are. */
export interface Installation {
  root: string;
  criticEntry: string;
  hookEntry: string;
}

/** All that the application takes from its process. */
export interface Runtime {
  env: Record<string, string | undefined>;
  cwd: string;
  /** For the log. */
  stderr: Output;
  /** Aborts on SIGTERM and SIGINT. */
  signal: AbortSignal;
  installation: Installation;
  /** Called before the daemon starts, where the process is ours to tune. */
  favourMemory?: () => Promise<void>;
}

/** With the config file that the command line names, which has not been read yet and may not exist. */
export interface CommandRuntime extends Runtime {
  configFile: string;
}

export const DEFAULT_CONFIG = 'lanes.config.yaml';

export function definedVariables(env: Runtime['env']): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
}
