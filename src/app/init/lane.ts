import { repositoryPath } from '../../adapters/forges/remote.ts';
import { UsageError } from '../../basics/errors.ts';
import { literal } from '../../config/literal.ts';
import { missing, type Interview } from './interview.ts';
import type { Located } from './repository.ts';
import type { Commands } from './tree.ts';

/** It becomes a label and part of a branch's name. */
export function laneName({ options }: Interview, { url }: Located): string {
  if (options.lane === undefined) {
    const name = repositoryPath({ url, forgeRepo: null }).at(-1) ?? '';
    return (
      name
        .toLowerCase()
        .match(/[a-z\d]+/g)
        ?.join('-') ?? 'app'
    );
  }
  if (/^[\p{L}\d][\p{L}\d_-]*$/u.test(options.lane)) return options.lane;
  throw new UsageError('--lane names a label and a branch. Use letters, digits and hyphens, such as api.');
}

export async function chooseCommands(interview: Interview, found: Commands): Promise<Record<string, string>> {
  const { setup = found.setup, build = found.build, lint = found.lint } = interview.options;
  const test =
    (interview.options.test?.trim() || found.test) ??
    (await interview.ask('Which command runs the tests?')) ??
    missing('No test command was found in the repository.', '--test COMMAND');
  const lines = Object.entries({ setup, build, lint, test });
  return Object.fromEntries(lines.flatMap(([name, line]) => (line?.trim() ? [[name, literal(line)]] : [])));
}
