import { dirname, join, relative } from 'node:path';
import { checkoutAround } from '../adapters/git/checkout.ts';
import { createGit } from '../adapters/git/git-cli.ts';
import { originOf } from '../adapters/git/remote.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { Lane } from '../config/schema.ts';
import { DEFAULT_PROTECTED, type Protection } from '../basics/protection.ts';
import { learnedDirOf } from '../knowledge/learned/folder.ts';

/** The protected paths of a lane. They include our own config, prompts and rubrics where its repository holds them. */
export async function protectionOf(
  { config, file, env }: LoadedConfig,
  lane: Lane,
  signal: AbortSignal,
): Promise<Protection> {
  const sources = [config, ...Object.values(config.lanes)];
  const ours = [
    file,
    join(learnedDirOf(file), '**'),
    ...sources.flatMap(({ prompts, rubric }) => [prompts && join(prompts, '**'), rubric]),
  ].filter((path) => path !== undefined);
  const git = createGit(env, {}, signal);
  const remoteOf = async (location: string): Promise<string> =>
    (await originOf(git, location)).url.replace(/(\.git)?\/*$/, '');

  const inRepository: string[] = [];
  for (const path of ours) {
    const checkout = checkoutAround(dirname(path));
    if (checkout !== undefined && (await remoteOf(checkout)) === (await remoteOf(lane.repo)))
      inRepository.push(relative(checkout, path));
  }
  return {
    globs: [...new Set([...DEFAULT_PROTECTED, ...inRepository, ...lane.protect])],
    except: lane.unprotect,
  };
}
