import type { Flow } from '../src/run/flow.ts';

/** A Mermaid flowchart. Solid arrows are passes and dotted ones rejections; the way to a stop is left out, since every stage has it. */
export function diagramOf({ name, stages, entries }: Flow): string {
  const node = (target: string): string =>
    target.includes('/') ? `${target.replace(/\W/g, '_')}[["${target}"]]` : target;
  const lines = Object.entries(stages).flatMap(([from, { next, exits = {}, rejected = {} }]) => [
    ...(next === null || next === entries.stop ? [] : [`${from} --> ${node(next)}`]),
    ...Object.entries(exits).map(([exit, to]) => `${from} -- "${exit}" --> ${node(to)}`),
    ...Object.entries(rejected).flatMap(([cause, { to, bound }]) => {
      if (bound === 'person') return `${from} -. "${cause}" .-> ${node(to)}`;
      const edge = `${from} -. "${cause}, at most ${bound.times}" .-> ${node(to)}`;
      return bound.exhausted === entries.stop
        ? edge
        : [edge, `${from} -. "${bound.counter} spent" .-> ${node(bound.exhausted)}`];
    }),
  ]);
  return ['```mermaid', `%% ${name}`, 'flowchart TD', ...lines.map((line) => `  ${line}`), '```'].join('\n');
}
