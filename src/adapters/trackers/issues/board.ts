import { NamedLocks } from '../../../basics/named-locks.ts';
import type { IssuesConfig } from '../../../config/tracker.ts';
import { forgeTransport } from '../../forges/transport.ts';
import type { Client } from '../../http/client.ts';
import type { TrackerDeps } from '../deps.ts';
import { People } from './people.ts';
import { giteaVendor } from './vendors/gitea.ts';
import { gitHubVendor } from './vendors/github.ts';
import type { Vendor } from './vendors/vendor.ts';

/** One repository's issues, and all that is needed to read and write them. */
export interface Board {
  config: IssuesConfig;
  deps: TrackerDeps;
  vendor: Vendor;
  client: Client;
  /** `/repos/OWNER/NAME`. */
  root: string;
  people: People;
  /** Otherwise two callers could both check, both find nothing, and both write. */
  inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
}

export async function openBoard(config: IssuesConfig, deps: TrackerDeps, timeoutMs?: number): Promise<Board> {
  const vendor =
    config.kind === 'github'
      ? await gitHubVendor(config, deps, forgeTransport('GitHub', deps, timeoutMs, 'tracker'))
      : giteaVendor(config, forgeTransport('Gitea', deps, timeoutMs, 'tracker'));
  const locks = new NamedLocks();
  return {
    config,
    deps,
    vendor,
    client: vendor.client,
    root: `/repos/${config.repo}`,
    people: new People(config, vendor),
    inTurn: (name, work) => locks.take(name, deps.signal, work),
  };
}
