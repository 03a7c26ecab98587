import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { LoadedConfig } from '../config/load.ts';

/** Differs whenever the config, its `.env`, a prompt or a rubric has been saved. Comparing it also works where file events do not. */
export function configRevision({ config, file }: LoadedConfig): string {
  const sources = [config, ...Object.values(config.lanes)];
  const prompts = sources.flatMap(({ prompts: dir }) =>
    dir !== undefined && existsSync(dir)
      ? readdirSync(dir, { recursive: true, encoding: 'utf8' }).map((name) => join(dir, name))
      : [],
  );
  const files = [
    file,
    join(dirname(file), '.env'),
    ...prompts,
    ...sources.flatMap(({ rubric }) => rubric ?? []),
  ];
  return files
    .map((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return `${path} ${stats?.ctimeMs ?? 0} ${stats?.size ?? 0}`;
    })
    .join('\n');
}
