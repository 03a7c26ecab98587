import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findProgram } from '../../src/adapters/process/paths.ts';
import { createWorld, DESCRIPTION, until } from './world/index.ts';

/** Set it to a folder to keep a screenshot of every view. */
const SCREENSHOTS = process.env.LANEKEEPER_SCREENSHOTS;
export const SIZES = { desktop: { width: 1200, height: 800 }, phone: { width: 360, height: 740 } };

/** Gives `open`. On its pages a script error, a refusal by the content policy, a dialog or an outside request fails the test. */
export function useChromium() {
  let browser;
  beforeAll(async () => {
    const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
      .map((name) => findProgram(name, process.env, '/'))
      .find(Boolean);
    if (!executablePath) throw new Error('These tests need Chromium on PATH: apt-get install chromium.');
    browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid() !== 0 });
  });
  afterAll(() => browser?.close());

  return async function open(url, options = {}) {
    const page = await browser.newPage({ viewport: SIZES.desktop, locale: 'en-GB', ...options });
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('dialog', (dialog) => problems.push(dialog.message()));
    page.on('console', (message) => /Content.Security/.test(message.text()) && problems.push(message.text()));
    page.on(
      'request',
      (request) => new URL(request.url()).host !== new URL(url).host && problems.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });
    page.setDefaultTimeout(60_000);
    await page.goto(url);
    return page;
  };
}

export async function photograph(page, name) {
  for (const colorScheme of SCREENSHOTS ? ['dark', 'light'] : []) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(SCREENSHOTS, `${name}-${colorScheme}.png`), fullPage: true });
  }
}

/** The view must fit a desktop and a phone, and show no internal name or Markdown mark outside code and output. */
export async function lookAt(page, name) {
  for (const [size, viewport] of Object.entries(SIZES).toReversed()) {
    await page.setViewportSize(viewport);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    expect(width, `${name} on a ${size}`).toBe(viewport.width);
    await photograph(page, `${name}-${size}`);
  }
  const words = await page.evaluate(() => {
    const main = document.querySelector('main').cloneNode(true);
    for (const kept of main.querySelectorAll('code, pre, textarea, .prose')) kept.remove();
    return main.textContent;
  });
  expect(
    words.match(/.{0,40}(`|\*\*|file:\/\/|await[A-Z]|oldTests|devCritic|checkBase).{0,40}/g),
    name,
  ).toBeNull();
}

export async function shows(page, selector, text) {
  await page
    .locator(selector, { hasText: text })
    .first()
    .waitFor()
    .catch(async () =>
      expect.fail(`No ${selector} shows ${text}:\n${await page.locator('body').innerText()}`),
    );
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const visit = (page, path) => page.goto(new URL(path, page.url()).href);
export const textsOf = async (page, selector) =>
  (await page.locator(selector).allTextContents()).map((text) => text.replace(/\s+/g, ' ').trim());

/** Starts the built daemon. With the local tracker and no token, `link` signs in. */
export async function listen(world) {
  const daemon = world.spawnBuilt(['run']);
  const url = await until(() => /"url":"(http:[^"]+)"/.exec(daemon.output.stderr)?.[1]);
  return { ...daemon, url, link: () => until(() => /"link":"([^"]+)"/.exec(daemon.output.stderr)?.[1]) };
}

export const LISTENING = { http: { port: 0 }, pollInterval: '200ms' };

export async function localWorld({ config, ...rest } = {}) {
  const world = await createWorld({
    config: { tracker: { kind: 'local' }, ...LISTENING, ...config },
    ...rest,
  });
  return {
    ...world,
    submit: (key, summary, { labels = 'api', description = DESCRIPTION } = {}) =>
      world.start(['submit', '-'], {
        input: `---\nkey: ${key}\nlabels: [${labels}]\n---\n# ${summary}\n\n${description}`,
      }).ended,
  };
}
