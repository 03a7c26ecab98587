import { z } from 'zod';
import { withInstance } from '../../src/app/instance.ts';
import { programFor } from '../../src/cli/main.ts';
import { loadConfig } from '../../src/config/load.ts';
import { Config } from '../../src/config/schema.ts';
import { appFor } from '../../src/web/app.ts';
import { signInFor } from '../../src/web/sign-in.ts';

function commandsOf(command, above = '') {
  return [command.name(), ...command.aliases()].flatMap((word) => {
    const name = `${above}${word}`;
    return [
      name,
      ...command.options.map(({ long, required }) => `${name} ${long}${required ? ' VALUE' : ''}`),
      ...command.commands.flatMap((inner) => commandsOf(inner, `${name} `)),
    ];
  });
}

/** A key that belongs to one `kind` is listed under it, and each choice of a value has a line of its own. */
function keysOf(shape, path = '') {
  const forms = shape.oneOf ?? shape.anyOf;
  if (forms) return forms.flatMap((form) => keysOf(form, path));
  const { kind, ...properties } = shape.properties ?? {};
  const kinds = kind ? (kind.enum ?? [kind.const]).map((one) => `${path}(${one})`) : [path];
  const inner = shape.additionalProperties || shape.items;
  return [
    path,
    ...(shape.enum ?? []).map((choice) => `${path}=${choice}`),
    ...(inner ? keysOf(inner, `${path}.*`) : []),
    ...kinds.flatMap((name) => [
      name,
      ...Object.entries(properties).flatMap(([key, value]) => keysOf(value, name ? `${name}.${key}` : key)),
    ]),
  ];
}

/** `/a/:act{b|c}` is two routes, and a parameter's name is nobody's concern. */
function routesOf({ method, path }) {
  if (method === 'ALL') return [];
  const [pattern, choices] = /:\w+\{([\w|]+)\}/.exec(path) ?? [];
  const paths = pattern ? choices.split('|').map((choice) => path.replace(pattern, choice)) : [path];
  return paths.map((one) => `${method} ${one.replace(/:\w+/g, '*')}`);
}

/** Every name that users' scripts and files can depend on. The config only has to let a daemon be put together. */
export async function surfaceOf(configFile, installation) {
  const silent = { write: () => {} };
  const { signal } = new AbortController();
  const terminal = { env: {}, cwd: '/', stdout: silent, stderr: silent, signal, installation };
  const routes = await withInstance(
    terminal,
    await loadConfig(configFile, {}),
    async (instance) =>
      appFor(instance, {}, await signInFor(instance.assembly().loaded.config.stateDir)).routes,
  );
  const listed = (names) => [...new Set(names)].filter(Boolean).toSorted((a, b) => a.localeCompare(b, 'en'));
  return {
    commands: listed(commandsOf(programFor(terminal, () => {}))),
    config: listed(keysOf(z.toJSONSchema(Config, { io: 'input' }))),
    routes: listed(routes.flatMap(routesOf).filter((route) => !route.startsWith('GET /assets/'))),
  };
}
