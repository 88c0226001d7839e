'use strict';
// Times the viewer on long runs, for docs/viewer.md: node tests/viewer/measure.js
// It reads the processor time of the page's main thread, which other work on the machine disturbs less than wall time.

const fs = require('node:fs');
const { test } = require('node:test');
const { fileURLToPath } = require('node:url');
const { picture, visit, writePage } = require('./browser.js');

const JUMPS = 20;

const many = (length, step) => ({ main: Array.from({ length }, (_, index) => ({ ...step(index), then: ['x'] })) });
const RUNS = {
  '33,333 timers': many(33_333, (index) => ({ op: 'setTimeout', ms: index % 1000 })),
  '100,000 immediates': many(100_000, () => ({ op: 'setImmediate' })),
  '100,000 turns of an interval': { main: [{ op: 'setInterval', ms: 1, times: 100_000, then: ['x'] }] },
};

/** Runs in the page: jumps about the run, one jump a frame. */
async function scrub(slider, jumps) {
  for (let jump = 1; jump <= jumps; jump++) {
    slider.value = Math.floor(((jump * 0.618) % 1) * slider.max);
    slider.dispatchEvent(new Event('input'));
    await new Promise((resolve) => globalThis.requestAnimationFrame(resolve));
  }
}

for (const [name, scenario] of Object.entries(RUNS)) {
  test(name, async (context) => {
    const { url } = writePage('run', { 'long.json': JSON.stringify(scenario).replaceAll('},', '},\n') });
    const page = await visit(url);
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable');
    const used = async () => {
      const { metrics } = await session.send('Performance.getMetrics');
      return 1000 * metrics.find((metric) => metric.name === 'ThreadTime').value;
    };
    const slider = page.getByRole('slider');
    const steps = await slider.getAttribute('max');

    const before = await used();
    await page.reload();
    await picture(page);
    const opened = await used();
    await slider.evaluate(scrub, JUMPS);
    const jump = ((await used()) - opened) / JUMPS;
    const megabytes = Math.round(fs.statSync(fileURLToPath(url)).size / 1e6);
    context.diagnostic(
      `${steps} steps, ${megabytes} MB: opens in ${Math.round(opened - before)} ms, jumps in ${Math.round(jump)} ms`,
    );
  });
}
