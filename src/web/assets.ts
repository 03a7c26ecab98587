import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';

const TYPES = {
  'page.css': 'text/css; charset=utf-8',
  'live.js': 'text/javascript; charset=utf-8',
  'icon.svg': 'image/svg+xml',
};

/** What the build makes of `src/browser`. */
export function assetRoutes(): Hono {
  const routes = new Hono();
  for (const [name, type] of Object.entries(TYPES)) {
    const file = new URL(`assets/${name}`, import.meta.url);
    routes.get(`/${name}`, async (c) => c.body(await readFile(file, 'utf8'), 200, { 'Content-Type': type }));
  }
  return routes;
}
