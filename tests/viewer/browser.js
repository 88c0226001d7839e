'use strict';
// Opens loopsim's pages in the system's Chromium, which CHROMIUM may name.

const assert = require('node:assert/strict');
const path = require('node:path');
const { after, afterEach } = require('node:test');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');
const { folder, loopsim, shell } = require('../e2e/harness.js');

/** @typedef {import('playwright-core').Page} Page */
/** @typedef {Record<string, string | Buffer | object>} Files The first is the input. */

const LAPTOP = { width: 1366, height: 768 };
const PHONE = { width: 360, height: 740 };

/** @type {import('playwright-core').Browser | undefined} */
let browser;
/** @type {string[]} */
const complaints = [];

afterEach(async () => {
  for (const context of browser?.contexts() ?? []) await context.close();
  assert.deepEqual(complaints.splice(0), []);
});
after(() => browser?.close());

/**
 * Writes a page, and gives its address and loopsim's exit code.
 * @param {string} command
 * @param {Files} files
 * @param {string[]} args
 */
function writePage(command, files, ...args) {
  const cwd = folder(files);
  const input = Object.keys(files)[0];
  const { code, stderr } = loopsim([command, input, '--format', 'html', '-o', 'page.html', ...args], { cwd });
  assert.ok([0, 1, 3].includes(code), stderr);
  return { url: pathToFileURL(path.join(cwd, 'page.html')).href, code };
}

/**
 * Opens an address with no network. Any error, dialog or request for another file fails the test.
 * @param {string} url
 * @param {import('playwright-core').BrowserContextOptions} [options]
 */
async function visit(url, options) {
  browser ??= await chromium.launch({
    executablePath: process.env.CHROMIUM ?? shell('command -v chromium || command -v chromium-browser').stdout.trim(),
  });
  const page = await browser.newPage({ viewport: LAPTOP, offline: true, ...options });
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => complaints.push(String(error)));
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  page.on('dialog', (dialog) => complaints.push(dialog.message()) && dialog.dismiss());
  page.on('request', (request) => {
    if (!request.url().startsWith('data:') && !url.startsWith(request.url())) complaints.push(request.url());
  });
  await page.goto(url);
  await page.waitForSelector('main');
  return page;
}

/** @type {(command: string, files: Files, ...args: string[]) => Promise<Page>} */
const open = (command, files, ...args) => visit(writePage(command, files, ...args).url);

/** @type {(page: Page, selector: string) => Promise<string[]>} */
const texts = (page, selector) => page.locator(selector).allTextContents();

/** @type {(page: Page, selector: string) => Promise<string>} */
const text = async (page, selector) => (await page.locator(selector).textContent()) ?? '';

/** @type {(page: Page) => Promise<number>} */
const stepOf = async (page) => Number(await page.getByRole('slider').inputValue());

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/**
 * Steps forward until the sentence matches.
 * @type {(page: Page, pattern: RegExp) => Promise<void>}
 */
async function stepTo(page, pattern) {
  while (!pattern.test(await text(page, '.sentence'))) {
    const before = await stepOf(page);
    await press(page, 'ArrowRight');
    assert.notEqual(await stepOf(page), before, `no step says ${pattern}`);
  }
}

/** What the timeline's canvas holds, once it is up to date. @type {(page: Page) => Promise<string>} */
const picture = (page) =>
  page.locator('canvas').evaluate(async (canvas) => {
    await new Promise((resolve) => globalThis.requestAnimationFrame(resolve));
    return canvas.toDataURL();
  });

/** @type {(page: Page) => Promise<boolean>} */
const scrollsSideways = (page) => page.locator('html').evaluate((root) => root.scrollWidth > root.clientWidth);

module.exports = { open, PHONE, picture, press, scrollsSideways, stepOf, stepTo, text, texts, visit, writePage };
