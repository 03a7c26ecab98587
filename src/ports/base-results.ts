/** What a lane's commands gave on base commits, for all tickets on this machine. Losing one costs only time. */
export interface BaseResults {
  read(id: string): Promise<string | null>;
  /** Null forgets it. */
  write(id: string, text: string | null): Promise<void>;
  /** Tickets that need the same result take turns, so that one of them finds it out. */
  inTurn<T>(id: string, signal: AbortSignal, work: () => Promise<T>): Promise<T>;
}
