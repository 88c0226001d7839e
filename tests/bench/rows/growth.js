'use strict';

// How time and memory follow the size of the work, and the number of cores.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { intervals, mixedSteps, program, smallScenario, unlimited } = require('../inputs.js');
const { execute, loopsim, peakMemory, root, save, time } = require('../measure.js');
const { atLeast, atMost, duration, megabytes } = require('../table.js');

/** @typedef {import('../measure.js').Command} Command */

function jobs() {
  const commands = {
    '2,000,000 seeds': loopsim('explore', smallScenario(), '--seeds', 2e6, '--no-search'),
    '`check` of the examples, 20,000 seeds each': loopsim('check', path.join(root, 'scenarios'), '--seeds', 20_000),
  };
  return Object.entries(commands).map(([work, command]) => {
    const [one, two] = [1, 2].map((cores) => time([...command, '--jobs', cores], { allCores: true, keep: true }));
    assert.equal(two.output, one.output, 'the output depends on --jobs');
    return {
      work: `${work}, \`--jobs 2\``,
      ours: duration(two.seconds),
      peer: `\`--jobs 1\`: ${duration(one.seconds)}`,
      ...atLeast(one.seconds / two.seconds, 1.8),
    };
  });
}

function memory() {
  /** @type {Record<string, (size: number) => Command>} */
  const commands = {
    'seeds of a scenario': (size) => loopsim('explore', smallScenario(), '--seeds', size, '--no-search'),
    'seeds of a program': (size) => loopsim('explore', program('small.js'), '--seeds', size, '--no-search'),
    'callbacks, untraced': (size) => loopsim('run', intervals(10, size).scenario, '--format', 'stdout', ...unlimited),
  };
  return Object.entries(commands).map(([what, command]) => {
    const [few, many] = [1e4, 1e6].map((size) => peakMemory(command(size)));
    const work = `Memory for 1,000,000 ${what}`;
    return { work, ours: megabytes(many), peer: `10,000: ${megabytes(few)}`, ...atMost(many / few, 1.2) };
  });
}

function scaling() {
  const sizes = [1e4, 1e5];
  const files = sizes.map((steps) => save(`steps-${steps}/a.json`, { main: mixedSteps(steps) }));
  const unrun = sizes.map((steps) => save(`unrun-${steps}.json`, { main: [{ op: 'exit' }, ...mixedSteps(steps)] }));
  const fewSeeds = ['--seeds', 10];
  for (const file of files) execute(loopsim('check', file, '--update', ...fewSeeds));
  /** @type {(work: string, inputs: string[], command: string, options: Command) => import('../table.js').Line} */
  const compare = (work, inputs, command, options) => {
    const [small, large] = inputs.map((file) => time(loopsim(command, file, ...options)).seconds);
    const peer = `10,000: ${duration(small)}`;
    return { work: `100,000 steps: ${work}`, ours: duration(large), peer, ...atMost(large / small, 12) };
  };
  /** @type {(command: string, formats: string[], options?: Command) => import('../table.js').Line[]} */
  const inFormats = (command, formats, options = []) =>
    formats.map((format) => compare(`\`${command}\`, ${format}`, files, command, ['--format', format, ...options]));
  return [
    compare('parsing', unrun, 'run', ['--format', 'stdout']),
    compare('`translate`', files, 'translate', []),
    ...inFormats('run', ['stdout', 'text', 'json', 'perfetto', 'html']),
    ...inFormats('explore', ['text', 'json', 'html'], fewSeeds),
    ...inFormats('check', ['text', 'json', 'junit']),
  ];
}

function large() {
  const file = save('large.json', JSON.stringify({ main: mixedSteps(120_000) }, null, 2));
  const theirs = time([process.execPath, '-e', 'JSON.parse(fs.readFileSync(process.argv[1], "utf8"))', file]).seconds;
  const ours = time(loopsim('run', file)).seconds;
  return [
    {
      work: `\`run\` of a scenario of ${megabytes(fs.statSync(file).size)}`,
      ours: `${duration(ours)}, ${megabytes(peakMemory(loopsim('run', file)))}`,
      peer: `\`node\` only parsing it: ${duration(theirs)}`,
      ratio: ours / theirs,
    },
  ];
}

/** @type {import('../table.js').Rows} */
module.exports = { jobs, memory, scaling, large };
