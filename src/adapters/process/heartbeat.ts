import { sendSignal } from './process-tree.ts';

// The critic process keeps its agent's time limits, and may go on running while the daemon is suspended.
// So the daemon signals it all the time, and time without those signals is not counted.

/** Ignored by default, so it cannot harm a process that is not listening yet. */
const BEAT = 'SIGURG';
const BEAT_MS = 50;

/** Returns the way to stop. */
export function sendHeartbeats(pid: number): () => void {
  const timer = setInterval(() => sendSignal(pid, BEAT), BEAT_MS);
  return () => clearInterval(timer);
}

export interface Heartbeats {
  /** Makes a function that says whether the daemon has run since it was last called. */
  reader(): () => boolean;
  close(): void;
}

export function hearHeartbeats(daemonPid: number): Heartbeats {
  let beats = 0;
  const hear = (): number => beats++;
  process.on(BEAT, hear);
  return {
    reader() {
      let seen = beats;
      return () => {
        const hasRun = beats > seen;
        seen = beats;
        // An agent whose daemon has died must still come to an end.
        return hasRun || process.ppid !== daemonPid;
      };
    },
    close: () => void process.off(BEAT, hear),
  };
}
