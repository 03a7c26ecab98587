type Write = (fields: Record<string, unknown>, message: string) => void;

/** The part of pino that the rest of the code needs. Messages are constant; variables go in fields. */
export interface Log {
  debug: Write;
  info: Write;
  warn: Write;
  error: Write;
}

export const SILENT_LOG: Log = { debug() {}, info() {}, warn() {}, error() {} };
