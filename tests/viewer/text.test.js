'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { expectExit, folder, loopsim } = require('../e2e/harness.js');
const { open, PHONE, press, scrollsSideways, stepTo, text, texts, visit, writePage } = require('./browser.js');

const MARKUP = '</script><!--<script><img src=x onerror=alert(1)>&amp;"file":"a" <!-- scripts -->';

test("markup in a scenario's name, file name, source and output stays text", async () => {
  const scenario = JSON.stringify({ name: MARKUP, main: [MARKUP, { op: 'setImmediate', then: [MARKUP] }] });
  const page = await open('run', { '<img src=x>.json': scenario });
  await press(page, 'End');
  assert.equal(await text(page, 'h1'), MARKUP);
  assert.deepEqual(await texts(page, '.output .line'), [MARKUP, MARKUP]);
  assert.deepEqual(await texts(page, '.source .line'), [scenario]);
  assert.equal(await page.locator('img').count(), 0);
});

test("markup in a program's function names and errors stays text in every view", async () => {
  const name = '</script><img src=x>';
  const source = `const name = '${name}'; let ready;
    setImmediate({ [name]() { ready = true; console.log(name); } }[name]);
    setTimeout(() => { if (!ready) throw new Error(name); }, 9);`;
  const { url } = writePage('explore', { 'app.js': source }, '--seeds', '100');
  for (const view of ['', 'left=1&right=2', 'outcome=2&step=999']) {
    const page = await visit(`${url}#${view}`);
    assert.ok((await text(page, 'main')).includes(`Error: ${name}`) || view.startsWith('left'), view);
    assert.ok((await text(page, 'main')).includes(name), view);
    assert.equal(await page.locator('img').count(), 0);
  }
});

test('control characters are made visible, and bytes that are not UTF-8 do no harm', async () => {
  const source = Buffer.from("// caf\xe9\nconsole.log('\\x1b[31mred\\0\\u202e \\u{1F600}');", 'latin1');
  const page = await open('run', { 'app.js': source });
  await press(page, 'End');
  assert.deepEqual(await texts(page, '.output .line'), ['␛[31mred␀\\u202e 😀']);
  assert.equal(await text(page, '.source .line >> nth=0'), '// caf\uFFFD');
});

test('a line that is printed in parts grows', async () => {
  const page = await open('run', { 'app.js': "process.stdout.write('a');\nprocess.stdout.write('b\\n\\nc');" });
  await stepTo(page, /prints “a”/);
  assert.deepEqual(await texts(page, '.output .line'), ['a']);
  await press(page, 'End');
  assert.deepEqual(await texts(page, '.output .line'), ['ab', '', 'c']);
});

test('a very long word does not widen the page', async () => {
  const word = 'w'.repeat(50_000);
  const { url } = writePage('explore', { 'long.json': { name: word, main: [word] } });
  for (const view of ['', 'outcome=1&step=2']) {
    assert.equal(await scrollsSideways(await visit(`${url}#${view}`, { viewport: PHONE })), false, view);
  }
});

test('a scenario from standard input shows its source', async () => {
  const cwd = folder();
  expectExit(
    loopsim(['run', '-', '--format', 'html', '-o', 'page.html'], { cwd, input: '{"main": [\r\n"hi"\r\n]}' }),
    0,
  );
  const page = await visit(pathToFileURL(path.join(cwd, 'page.html')).href);
  await stepTo(page, /prints/);
  assert.equal(await text(page, '.source .current'), '"hi"');
});

test('a scenario with one key to a line has its mark on the op', async () => {
  const page = await open('run', { 'spread.json': JSON.stringify({ main: [{ op: 'setImmediate' }] }, null, 2) });
  await stepTo(page, /queues an immediate/);
  assert.match(await text(page, '.source .current'), /"op": "setImmediate"/);
});

test('a program that is run through a link shows the files beside its real one', async () => {
  const cwd = folder({ 'real/app.js': "require('./lib.js');", 'real/lib.js': "console.log('lib');" });
  fs.symlinkSync('real/app.js', path.join(cwd, 'link.js'));
  expectExit(loopsim(['run', 'link.js', '--format', 'html', '-o', 'page.html'], { cwd }), 0);
  const page = await visit(pathToFileURL(path.join(cwd, 'page.html')).href);
  assert.deepEqual(await texts(page, '.source .line'), ["require('./lib.js');"]);
  await stepTo(page, /prints/);
  assert.equal(await text(page, '.source .current'), "console.log('lib');");
});
