// Loaded on demand. The library is CommonJS, whose named exports a bundled `import()` of it would lose.
import { Liquid } from 'liquidjs';

export const strictLiquid = new Liquid({
  strictVariables: true,
  strictFilters: true,
  // Empty text is false, so `{% if comments %}` reads as it should.
  jsTruthy: true,
  // A tag on a line of its own leaves no blank line.
  trimTagRight: true,
  greedy: false,
  // An empty set of partials takes the place of the file system.
  templates: {},
  // Left out, it is asked of the system, which takes longer than filling a prompt.
  locale: 'en',
});
