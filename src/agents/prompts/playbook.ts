import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { UsageError } from '../../basics/errors.ts';
import { readText } from '../../config/read-text.ts';
import { readYaml } from '../../config/yaml-file.ts';
import { Checklist, Reviewer } from './reviewers.ts';
import { Rubric } from './rubric.ts';
import { checkTemplate } from './template.ts';
import { VARIABLES, variablesOf } from './variables.ts';

/** All that a lane tells its agents and judges them by. Plain data. */
export interface Playbook {
  /** Templates by their path without `.md`, such as `critic` or `reviewers/security`. */
  prompts: Record<string, string>;
  rubric: Rubric;
  reviewers: Reviewer[];
  checklists: Checklist[];
}

export interface PlaybookSources {
  /** The package's root. */
  packaged: string;
  /** Most specific first. */
  promptDirs: string[];
  rubric: string | null;
}

interface PromptFile {
  name: string;
  file: string;
  text: string;
}

export async function loadPlaybook({ packaged, promptDirs, rubric }: PlaybookSources): Promise<Playbook> {
  const rubrics = join(packaged, 'rubrics');
  const overriding = promptDirs.toReversed();
  const overrides = (await Promise.all(overriding.map(readPrompts))).flat();
  // The packaged prompts are checked by our tests, which spares an idle daemon the template engine.
  for (const override of overrides) await checkOverride(override);
  const files = [...(await readPrompts(join(packaged, 'prompts'))), ...overrides];
  const prompts = Object.fromEntries(files.map(({ name, text }) => [name, text]));

  const checklists = await filesIn(join(rubrics, 'checklists'), '.yaml');
  return {
    prompts,
    rubric: await readYaml(rubric ?? join(rubrics, 'default.yaml'), Rubric),
    reviewers: await readReviewers([rubrics, ...overriding], prompts),
    checklists: await Promise.all(
      checklists.map((name) => readYaml(join(rubrics, 'checklists', name), Checklist)),
    ),
  };
}

export function promptOf({ prompts }: Playbook, name: string): string {
  const prompt = prompts[name];
  if (prompt === undefined) throw new UsageError(`prompts/${name}.md is missing. Install Lanekeeper again.`);
  return prompt;
}

async function filesIn(dir: string, extension: string): Promise<string[]> {
  const names = await readdir(dir).catch((cause: unknown) => {
    throw new UsageError(
      `${dir} is not a folder that can be read. Create it, or correct the path in the config.`,
      {
        cause,
      },
    );
  });
  return names.filter((name) => name.endsWith(extension) && !/^(\.|readme\.)/i.test(name)).toSorted();
}

async function readPrompts(dir: string): Promise<PromptFile[]> {
  const paths = await filesIn(dir, '.md');
  for (const folder of ['reviewers', 'factory'].filter((name) => existsSync(join(dir, name)))) {
    paths.push(...(await filesIn(join(dir, folder), '.md')).map((name) => `${folder}/${name}`));
  }
  return Promise.all(
    paths.map(async (path) => {
      const file = join(dir, path);
      return { name: path.replace(/\.md$/, ''), file, text: (await readText(file)).replaceAll('\r\n', '\n') };
    }),
  );
}

async function checkOverride({ name, file, text }: PromptFile): Promise<void> {
  const known = variablesOf(name);
  if (known === undefined) {
    const names = Object.keys(VARIABLES).map((kind) => `${kind}.md`);
    throw new UsageError(`${file} replaces no prompt. Move it away, or name it one of: ${names.join(', ')}.`);
  }
  if (text.trim() === '') throw new UsageError(`${file} is empty. Delete it to use the packaged prompt.`);
  await checkTemplate(file, text, known);
}

/** A later folder's reviewer replaces an earlier one of the same name. */
async function readReviewers(dirs: string[], prompts: Playbook['prompts']): Promise<Reviewer[]> {
  const byName = new Map<string, Reviewer>();
  for (const file of dirs.map((dir) => join(dir, 'reviewers.yaml')).filter(existsSync)) {
    const { reviewers } = await readYaml(file, z.strictObject({ reviewers: z.array(Reviewer) }));
    for (const reviewer of reviewers) {
      if (!(`reviewers/${reviewer.name}` in prompts)) {
        throw new UsageError(
          `${file} names a reviewer with no prompt. Write reviewers/${reviewer.name}.md beside it.`,
        );
      }
      byName.set(reviewer.name, reviewer);
    }
  }
  return [...byName.values()];
}
