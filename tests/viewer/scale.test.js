'use strict';
// Speed comes from keeping the document small, so that is what these assert. docs/viewer.md has the times.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { open, picture, press, text, texts, visit, writePage } = require('./browser.js');

const MOST_ELEMENTS = 3000;

test('a run of 100,000 callbacks keeps a small document, and its last line can be reached', async () => {
  const main = Array.from({ length: 100_000 }, (_, index) => ({ op: 'setImmediate', then: [`line ${index}`] }));
  const page = await open('run', { 'many.json': JSON.stringify({ main }).replaceAll('},', '},\n') });
  await press(page, ']');
  assert.equal(await text(page, '[data-queue=immediate] .size'), '100,000');
  await press(page, 'End', 'Shift+ArrowLeft', 'ArrowRight', '0');
  await picture(page);
  assert.equal(await text(page, '.output .current'), 'line 99999');
  assert.equal(await page.locator('.source .current').getAttribute('data-number'), '100000');
  assert.ok((await page.locator('*').count()) < MOST_ELEMENTS);

  await page.locator('.output .lines').evaluate((lines) => lines.scrollTo(0, 0));
  await page.locator('.output').getByText('line 0', { exact: true }).waitFor();
});

test('an endless run shows its start, and says that it was cut', async () => {
  const { url, code } = writePage('run', { 'forever.json': { main: [{ op: 'setInterval', ms: 1, then: [] }] } });
  assert.equal(code, 3);
  assert.match(
    await text(await visit(url), '.notice'),
    /only the first 10,00\d callbacks.*cut short by the limit of 1000000/,
  );
});

test('an outcome too long for the page keeps its replay command', async () => {
  const long = { 'long.json': { main: [{ op: 'setInterval', ms: 1, times: 70_000, then: [] }] } };
  const page = await open('explore', long, '--seeds', '1', '--no-search');
  assert.match(await text(page, '.outcome'), /no room for its trace.*run long\.json --schedule/);
  assert.equal(await page.getByRole('link').count(), 0);
});

test('many outcomes come a page at a time', async () => {
  const main = [...'abcde'].map((name) => ({ op: 'stat', latency: [0, 5], then: [name] }));
  const page = await open('explore', { 'orders.json': { main } }, '--pool-size', '5');
  assert.equal(await page.locator('.outcome').count(), 50);
  await page.getByRole('button', { name: '70 left' }).click();
  await page.getByRole('button', { name: '20 left' }).click();
  assert.equal(new Set(await texts(page, '.outcome .excerpt')).size, 120);
  assert.equal(await page.getByRole('link', { name: 'Step through' }).count(), 120);
});
