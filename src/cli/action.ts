import type { CommandTerminal } from './terminal.ts';

/** It gets its arguments and then its options, as commander gives them. With no exit code, it has succeeded. */
type CommandCode<Args extends unknown[]> = (cli: CommandTerminal, ...args: Args) => Promise<number | void>;

/** Makes commander's action for a command, whose code loads only when it is chosen. */
export type LazyAction = <Args extends unknown[]>(
  load: () => Promise<CommandCode<Args>>,
) => (...args: Args) => Promise<void>;
