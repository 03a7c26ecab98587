import { readdirSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { unlessThrown } from '../../basics/unless-thrown.ts';

/** Every child gets this variable and hands it down, so it finds descendants that left their parent and group. */
export const MARK_VARIABLE = 'LANEKEEPER_PROCESS';
const MARK = new RegExp(`${MARK_VARIABLE}=([0-9a-f-]{36})`);

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** When it started. A later process with the same pid has another. */
  birth: string;
  mark: string | undefined;
}

/** Living processes: all of them, or the one with this pid. */
export async function listProcesses(pid?: number): Promise<ProcessInfo[]> {
  return process.platform === 'linux' ? listFromProc(pid) : listFromPs(pid);
}

function listFromProc(only?: number): ProcessInfo[] {
  const boot = readProc('sys/kernel/random/boot_id').trim();
  const pids = only === undefined ? readdirSync('/proc').map(Number).filter(Number.isInteger) : [only];
  return pids.flatMap((pid) => {
    const stat = readProc(`${pid}/stat`);
    // The program's name comes first, in brackets, and may hold anything.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (stat === '' || fields[0] === 'Z') return [];
    const mark = MARK.exec(readProc(`${pid}/environ`))?.[1];
    return { pid, parent: Number(fields[1]), group: Number(fields[2]), birth: `${boot} ${fields[19]}`, mark };
  });
}

/** Empty when the process has just ended, or is another user's. */
function readProc(path: string): string {
  return unlessThrown(() => readFileSync(`/proc/${path}`, 'latin1')) ?? '';
}

const PS_ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]\S*\s+((?:\S+\s+){4}\d{4})\s(.*)$/;

export async function listFromPs(only?: number): Promise<ProcessInfo[]> {
  const selection = only === undefined ? ['axeww'] : ['eww', '-p', String(only)];
  const { stdout } = await execa('/bin/ps', [...selection, '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='], {
    env: { LC_ALL: 'C', TZ: 'UTC' },
    extendEnv: false,
    // It exits 1 when the one process asked for is gone.
    reject: only === undefined,
  });
  return stdout.split('\n').flatMap((row) => {
    const [, pid, parent, group, birth, command = ''] = PS_ROW.exec(row) ?? [];
    if (birth === undefined) return [];
    const mark = MARK.exec(command)?.[1];
    return { pid: Number(pid), parent: Number(parent), group: Number(group), birth, mark };
  });
}
