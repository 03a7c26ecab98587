import { startAwakeTimer, type AwakeTimer } from './awake-timer.ts';
import { hearHeartbeats } from './heartbeat.ts';

/** Why we ended a process. `lingered`: it kept running after its final output. `stopped`: its reader asked. */
export type Ending = 'time' | 'silence' | 'output' | 'abort' | 'lingered' | 'stopped';

const LINGER_MS = 2000;

export interface Watchdog {
  /** Settles with the first reason to end the process. */
  alarm: Promise<Ending>;
  raise(reason: Ending): void;
  heardOutput(): void;
  expectExit(): void;
  dismiss(): void;
}

/** With `daemonPid`, the limits count only the time in which that process ran too. */
export function startWatchdog(
  limits: { timeoutMs: number; silenceMs?: number | undefined; daemonPid?: number | undefined },
  signal: AbortSignal,
): Watchdog {
  let raise: (reason: Ending) => void = () => undefined;
  const alarm = new Promise<Ending>((resolve) => (raise = resolve));
  const heartbeats = limits.daemonPid === undefined ? undefined : hearHeartbeats(limits.daemonPid);
  const after = (delayMs: number, reason: Ending): AwakeTimer =>
    startAwakeTimer(delayMs, () => raise(reason), heartbeats?.reader());

  const wall = after(limits.timeoutMs, 'time');
  const silence = limits.silenceMs === undefined ? undefined : after(limits.silenceMs, 'silence');
  let linger: AwakeTimer | undefined;
  let isDismissed = false;
  const abort = (): void => raise('abort');
  signal.addEventListener('abort', abort);

  return {
    alarm,
    raise,
    heardOutput: () => silence?.refresh(),
    expectExit() {
      if (!isDismissed) linger ??= after(LINGER_MS, 'lingered');
    },
    dismiss() {
      isDismissed = true;
      for (const timer of [wall, silence, linger]) timer?.clear();
      heartbeats?.close();
      signal.removeEventListener('abort', abort);
    },
  };
}

/** Whether `event` came within the time. */
export async function happensWithin(event: Promise<unknown>, delayMs: number): Promise<boolean> {
  let timer: AwakeTimer | undefined;
  // After a stall, timers run before waiting input is read. The extra pass of the event loop lets that input win.
  const late = new Promise<boolean>((resolve) => {
    timer = startAwakeTimer(delayMs, () => setImmediate(resolve, false));
  });
  const inTime = await Promise.race([event.then(() => true), late]);
  timer?.clear();
  return inTime;
}
