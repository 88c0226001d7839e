'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { folder, report } = require('../e2e/harness.js');
const { open, PHONE, press, scrollsSideways, text, texts, visit, writePage } = require('./browser.js');

const RACE = {
  'race.json': {
    main: [
      { op: 'nextTick', then: ['tick'] },
      { op: 'setTimeout', ms: 10, then: ['timer'] },
      { op: 'setImmediate', then: ['immediate'] },
    ],
  },
};

/** Node 10 runs both timers before the promise, and later versions do not. */
const DRAIN = {
  'drain.json': {
    main: [
      { op: 'setImmediate', then: ['first', { op: 'promise', then: ['promise'] }] },
      { op: 'setImmediate', then: ['second'] },
    ],
  },
};

test('it opens on the verdict and the outcomes of the JSON report', async () => {
  const { summary, outcomes } = report(['explore', 'race.json', '--seeds', '500'], { cwd: folder(RACE) });
  const page = await open('explore', RACE, '--seeds', '500');
  assert.equal(await text(page, '.verdict h2'), 'Several outcomes');
  assert.equal(await text(page, '.verdict p'), summary);
  assert.deepEqual(await texts(page, '.outcome .line'), ['tick', 'immediate', 'timer', 'tick', 'timer', 'immediate']);
  assert.deepEqual(await texts(page, '.outcome .differs'), ['timer', 'immediate']);
  assert.deepEqual(
    await texts(page, '.command code'),
    outcomes.map(({ replay }) => replay),
  );
  const [share, , , delay] = await texts(page, '.meter');
  assert.equal(share, `${outcomes[0].count / 5}% of seeds`);
  assert.equal(delay, `needs ${outcomes[1].needs_stall_ms} ms of delay`);
});

test('each outcome opens in the stepper, and the browser goes back', async () => {
  const page = await open('explore', RACE);
  for (const [index, lines] of [
    ['tick', 'immediate', 'timer'],
    ['tick', 'timer', 'immediate'],
  ].entries()) {
    await page.getByRole('link', { name: 'Step through' }).nth(index).press('Enter');
    await page.waitForSelector('.stepper');
    await press(page, 'End');
    assert.deepEqual(await texts(page, '.output .line'), lines);
    await page.goBack();
    await page.waitForSelector('.verdict');
  }
});

test('two outcomes stand side by side where they part', async () => {
  const page = await open('explore', RACE);
  await page.getByRole('link', { name: 'Side by side' }).last().click();
  await page.waitForSelector('.sides');
  assert.match(await text(page, '.divider >> nth=0'), /the same 2 callbacks/);
  assert.deepEqual(await texts(page, '.parting .lit'), ['check', 'timers']);
  await page.getByRole('link', { name: 'Step from here' }).last().click();
  assert.match(await text(page, '.sentence'), /runs: it (was|is) due/);
  assert.deepEqual(await texts(page, '.output .line'), ['tick']);
});

test('versions show as a table, and can be set side by side', async () => {
  const page = await open('explore', DRAIN, '--node', '10,24');
  assert.equal(await text(page, '.verdict h2'), 'The versions differ');
  assert.deepEqual(await texts(page, 'thead a'), ['Node 10', 'Node 24']);
  const cells = await texts(page, 'tbody td');
  assert.deepEqual(
    cells.map((cell) => cell.slice(0, 5)),
    ['100% ', 'never', 'never', '100% '],
  );
  await page.getByRole('link', { name: 'side by side' }).click();
  await page.waitForSelector('.sides');
  const [old, recent] = await texts(page, '.parting p');
  assert.match(old, /Node 10 does not stop for ticks or microtasks/);
  assert.match(recent, /all microtasks run before the loop goes on/);
});

test('a failing outcome comes first, with its error', async () => {
  const source =
    "let ready; setImmediate(() => (ready = true)); setTimeout(() => require('assert').ok(ready, 'too soon'), 9);";
  const page = await open('explore', { 'app.js': source }, '--seeds', '100');
  assert.equal(await text(page, '.verdict h2'), 'It can fail');
  assert.match(await text(page, '.outcome >> nth=0'), /exit code 1.*too soon/);
});

test('without a search, a version that lacks an outcome is not said never to give it', async () => {
  const page = await open('explore', DRAIN, '--node', '10,24', '--no-search');
  assert.deepEqual(await texts(page, 'td.absent'), ['not seen', 'not seen']);
});

test('every view fits a phone', async () => {
  const { url } = writePage('explore', RACE, '--node', 'all');
  for (const view of ['', 'node=24', 'outcome=24.2', 'left=10.1&right=24.2']) {
    assert.equal(await scrollsSideways(await visit(`${url}#${view}`, { viewport: PHONE })), false, view);
  }
});

test('two minors of one major have a column and a view each', async () => {
  const page = await open('explore', DRAIN, '--node', '26.10,26');
  assert.deepEqual(await texts(page, 'thead a'), ['Node 26.10', 'Node 26']);
  await page.getByRole('link', { name: 'Node 26.10' }).click();
  await page.waitForSelector('strong:text-is("Node 26.10")');
});
