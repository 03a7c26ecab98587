import type { JiraConfig } from '../../../config/tracker.ts';
import type { Log } from '../../../ports/log.ts';
import type { Catalogue, Site } from './api/site.ts';
import type { Field } from './api/wire.ts';
import { LongDiscussions } from './long-discussions.ts';
import type { Stages } from './stages/stages.ts';

/** A site seen through our config, once its catalogue is known. */
export interface ConfiguredSite {
  site: Site;
  config: JiraConfig;
  catalogue: Catalogue;
  stages: Stages;
  criteriaFields: Field[];
  longDiscussions: LongDiscussions;
  /** The user's query, ready for more conditions. */
  userQuery: string;
  log: Log;
}
