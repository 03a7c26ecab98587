import { parse } from 'smol-toml';
import * as z from 'zod';
import type { Commands, Stack, Tree } from './tree.ts';

const REQUIREMENTS = /^(?:(?:dev|test)[-_])?requirements(?:[-_](?:dev|tests?))?\.txt$/;
const TEST_FILE = /^(?:test_.*|.*_test|conftest)\.py$/;

const Table = z.record(z.string(), z.unknown()).catch({});
const Project = z.object({
  project: z.object({ 'optional-dependencies': Table }).optional(),
  tool: Table,
});

export const pythonCommands: Stack = async (tree): Promise<Commands> => {
  const requirements = (await tree.list('.')).filter((name) => REQUIREMENTS.test(name)).toSorted();
  const settings = ['pyproject.toml', 'setup.cfg', 'setup.py', 'tox.ini', ...requirements];
  const declared = (await Promise.all(settings.map((name) => tree.read(name)))).join('\n');
  const names = (await Promise.all(['.', 'test', 'tests'].map((folder) => tree.list(folder)))).flat();
  if (!tree.has('pytest.ini') && !declared.includes('pytest') && !names.some((name) => TEST_FILE.test(name)))
    return {};

  const { project, tool } = await projectIn(tree);
  const extras = ['dev', 'test', 'tests'].filter(
    (name) => project && name in project['optional-dependencies'],
  );
  const under = (prefix: string): Commands => ({
    lint: 'ruff' in tool && /["']ruff\b|^ruff\b/m.test(declared) ? `${prefix}ruff check .` : undefined,
    test: `${prefix}pytest`,
  });
  const flags = (flag: string): string => extras.map((extra) => ` ${flag} ${extra}`).join('');
  if (tree.has('uv.lock')) return { setup: `uv sync --locked${flags('--extra')}`, ...under('uv run ') };
  if (tree.has('poetry.lock') || 'poetry' in tool)
    return { setup: `poetry install${flags('--extras')}`, ...under('poetry run ') };

  const itself = extras.length > 0 ? `-e '.[${extras.join(',')}]'` : '-e .';
  const wanted = [
    ...requirements.map((name) => `-r ${name}`),
    ...(project || tree.has('setup.py') ? [itself] : []),
  ];
  // `python -m` puts the repository itself on the import path.
  if (wanted.length === 0) return under('python3 -m ');
  return {
    setup: `python3 -m venv .venv && .venv/bin/pip install ${wanted.join(' ')} pytest`,
    ...under('.venv/bin/python -m '),
  };
};

async function projectIn(tree: Tree): Promise<z.infer<typeof Project>> {
  const text = await tree.read('pyproject.toml');
  try {
    return Project.parse(parse(text));
  } catch {
    // Python's own tools will say what is wrong with the file.
    return { tool: {} };
  }
}
