'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const {
  open,
  PHONE,
  picture,
  press,
  scrollsSideways,
  stepOf,
  stepTo,
  text,
  texts,
  visit,
  writePage,
} = require('./browser.js');

const TOUR = {
  'tour.json': `{ "name": "a tour", "main": [
    "start",
    { "op": "setTimeout", "ms": 100, "then": ["timer"] },
    { "op": "readFile", "latency": 95, "then": [{ "op": "busy", "ms": 10 }, "read"] },
    { "op": "setImmediate", "then": ["immediate"] },
    { "op": "promise", "then": ["promise"] },
    { "op": "nextTick", "then": ["tick"] }
  ] }`,
};

const queueSizes = (page) => texts(page, '.queue .size');
const output = (page) => texts(page, '.output .line');

test('each panel shows the state at the current step, going forward and back', async () => {
  const page = await open('run', TOUR, '--node=24');
  assert.equal(await page.title(), 'a tour · loopsim');
  assert.equal(await text(page, '.station.lit'), 'main');
  assert.deepEqual(await output(page), []);

  await stepTo(page, /sets a timer, due at 100/);
  assert.match(await text(page, '.source .current'), /"setTimeout"/);
  await stepTo(page, /queues a tick/);
  assert.deepEqual(await queueSizes(page), ['1', '1', '1', '', '1', '1', '']);
  assert.deepEqual(await output(page), ['start']);

  await stepTo(page, /^Poll does not block: an immediate is waiting/);
  assert.equal(await text(page, '.station.lit'), 'poll');
  assert.deepEqual(await queueSizes(page), ['', '', '1', '', '1', '1', '']);

  await stepTo(page, /finished fstat, but that is only a part of readFile/);
  await stepTo(page, /^Poll blocks for 9\d/);
  await stepTo(page, /is busy for 10 ms/);
  await stepTo(page, /runs: it was due at 100.* ms, 5.* ms ago/);
  assert.equal(await text(page, '.station.lit'), 'timers');
  assert.match(await text(page, '.clock'), /^105\.\d+ ms$/);
  assert.match(await text(page, '.source .origin'), /"setTimeout"/);

  await press(page, 'End');
  assert.deepEqual(await output(page), ['start', 'tick', 'promise', 'immediate', 'read', 'timer']);
  assert.deepEqual(await queueSizes(page), Array(7).fill(''));
  await press(page, 'Shift+ArrowLeft', 'Shift+ArrowLeft');
  assert.deepEqual(await output(page), ['start', 'tick', 'promise', 'immediate']);
  assert.deepEqual(await queueSizes(page), ['', '', '1', '', '', '', '']);
});

test('while poll blocks, the pool shows who works and how many wait', async () => {
  const main = Array(5).fill({ op: 'stat', latency: 20, then: ['done'] });
  const page = await open('run', { 'pool.json': { main } });
  await stepTo(page, /^Poll blocks/);
  assert.equal(await text(page, '.pool .aside'), '4 of 4 busy, 1 job waiting');
  assert.equal(await page.locator('.thread.working').count(), 4);
  assert.equal(await page.locator('[data-queue=poll] .not-ready').count(), 5);
  assert.equal(await text(page, '.running'), 'blocked in poll');
});

test("sockets' events wait in the pending, poll and close queues", async () => {
  const main = ['pending', 'incoming', 'close'].map((op) => ({ op, then: [op] }));
  const page = await open('run', { 'sockets.json': { main } });
  for (const [queue, event] of [
    ['pending', 'connect'],
    ['poll', 'connection'],
    ['close', 'close'],
  ]) {
    await stepTo(page, new RegExp(`^The ${event} event`));
    assert.equal(await page.locator('.serving').getAttribute('data-queue'), queue);
    await press(page, 'ArrowLeft');
    assert.equal(await text(page, `[data-queue=${queue}] .chip:not(.not-ready) b >> nth=0`), event);
  }
});

test('keys and buttons make the same moves', async () => {
  const page = await open('run', TOUR);
  const moves = [
    ['Next callback', 'Shift+ArrowRight'],
    ['Next step', 'ArrowRight'],
    ['Next phase', ']'],
    ['Next phase', ']'],
    ['Previous phase', '['],
    ['Previous callback', 'Shift+ArrowLeft'],
    ['Previous step', 'ArrowLeft'],
  ];
  const byKey = [];
  for (const [, key] of moves) {
    await press(page, key);
    byKey.push([await stepOf(page), await text(page, '.station.lit')]);
  }
  assert.deepEqual(
    byKey.map(([, phase]) => phase),
    ['main', 'main', 'timers', 'pending', 'timers', 'main', 'main'],
  );
  await press(page, 'Home');
  for (const [index, [name]] of moves.entries()) {
    await page.getByRole('button', { name }).click();
    assert.equal(await stepOf(page), byKey[index][0], name);
  }
});

test('it plays to the end, and can be scrubbed', async () => {
  const page = await open('run', { 'one.json': { main: ['a', 'b'] } });
  await page.getByLabel('Speed').selectOption('16');
  await page.getByRole('button', { name: 'Play' }).click();
  await page.getByText('The process exits with code 0').waitFor();
  assert.ok(await page.getByRole('button', { name: 'Play' }).isVisible());
  await page.getByRole('slider').fill('2');
  assert.deepEqual(await output(page), ['a']);
});

test('the address names the step, and a link opens there', async () => {
  const { url } = writePage('run', TOUR);
  const page = await visit(url);
  await press(page, ']', ']', ']', ']');
  await page.waitForURL(`${url}#step=${await stepOf(page)}`);
  const other = await visit(page.url());
  assert.equal(await text(other, '.sentence'), await text(page, '.sentence'));

  assert.match(await text(await visit(`${url}#step=99999`), '.sentence'), /exits/);
  assert.equal(await stepOf(await visit(`${url}#step=%ZZ&outcome=7`)), 0);
});

test('the timeline follows the step, the scale and the theme, and a click on it moves there', async () => {
  const page = await visit(writePage('run', TOUR).url, { colorScheme: 'dark' });
  const seen = new Set([await picture(page)]);
  const changes = [
    () => press(page, ']'),
    () => press(page, '+'),
    () => page.getByRole('button', { name: 'light and dark' }).click(),
    () => page.getByLabel('Time scale').selectOption('true'),
  ];
  assert.equal(await page.locator('html').getAttribute('data-theme'), 'dark');
  for (const change of changes) {
    await change();
    seen.add(await picture(page));
  }
  assert.equal(seen.size, changes.length + 1);
  await page.locator('canvas').click();
  assert.match(await text(page, '.sentence'), /^Poll blocks for 9\d/);
});

test('a program shows the line that acts, in whichever file it is', async () => {
  const page = await open('run', {
    'src/app.js':
      "const { later } = require('../lib/later.js');\nlater(function done() {\n  console.log('done');\n});\n",
    'lib/later.js': '\uFEFF// Saved on Windows.\r\nexports.later = (callback) =>\r\n  setImmediate(callback);\r\n',
  });
  await stepTo(page, /queues an immediate/);
  assert.equal(await text(page, '.source .current'), '  setImmediate(callback);');
  assert.deepEqual(await texts(page, '[data-queue=immediate] b'), ['done']);
  await stepTo(page, /prints/);
  assert.equal(await text(page, '.source .current'), "  console.log('done');");
});

test('an error that kills the process is shown', async () => {
  const { url, code } = writePage('run', { 'app.js': "setTimeout(() => { throw new RangeError('too far'); }, 5);" });
  assert.equal(code, 1);
  const page = await visit(url);
  assert.match(await text(page, '.failure'), /RangeError: too far/);
  await press(page, 'End');
  assert.match(await text(page, '.sentence'), /dies of “RangeError: too far”, with exit code 1/);
});

test('a laptop needs no scrolling, and a phone keeps the sentence and the controls in view', async () => {
  const { url } = writePage('run', TOUR);
  const laptop = await visit(url);
  assert.ok(await laptop.locator('html').evaluate((root) => root.scrollHeight <= root.clientHeight));

  const phone = await visit(url, { viewport: PHONE, hasTouch: true });
  assert.equal(await scrollsSideways(phone), false);
  await phone.locator('.output').scrollIntoViewIfNeeded();
  for (const selector of ['.sentence', '.transport']) {
    const { y, height } = await phone.locator(selector).boundingBox();
    assert.ok(y >= 0 && y + height <= PHONE.height + 1, selector);
  }
  await phone.getByRole('button', { name: 'Next step' }).tap();
  assert.equal(await stepOf(phone), 1);
});
