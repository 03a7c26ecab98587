import type { Host, Sandbox } from './host.ts';
import type { ProcessResult } from './run-process.ts';
import { confine, type Confinement, type Launch } from './sandbox.ts';

export type ConfinedResult = ProcessResult & { refused: string[] };

/** Runs a launch in the sandbox. With `allow`, such network as it has is limited to those hosts. */
export async function runConfined(
  host: Host & { sandbox: Sandbox },
  launch: Launch,
  { allow, ...confinement }: Confinement & { allow: string[] | undefined },
  run: (launch: Launch) => Promise<ProcessResult>,
): Promise<ConfinedResult> {
  const confined = (own: Launch, place: Confinement): Promise<ProcessResult> =>
    run(confine(host.sandbox, own, place));
  if (!allow || !confinement.network) return { ...(await confined(launch, confinement)), refused: [] };
  const { withAllowList } = await import('../egress/limited.ts');
  return withAllowList(host, allow, [launch, confinement], confined);
}
