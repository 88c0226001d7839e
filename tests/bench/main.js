'use strict';

const os = require('node:os');
const { parseArgs } = require('node:util');
const { settings } = require('./measure.js');
const { heading, markdown } = require('./table.js');

/** @type {import('./table.js').Rows} */
const rows = {
  ...require('./rows/peers.js'),
  ...require('./rows/programs.js'),
  ...require('./rows/search.js'),
  ...require('./rows/growth.js'),
};

const usage = `Usage: ./dev bench [--cpu] [ROW...]

Times loopsim beside its peers, and prints a Markdown table. A name selects that row and those that extend it with a
hyphen. --cpu counts processor time, which a busy machine disturbs less. The exit code is 1 if a row could not be
measured or missed its target.

Rows: ${Object.keys(rows).join(' ')}`;

/** @type {(problem: string) => never} */
function refuse(problem) {
  console.error(`${problem}\n\n${usage}`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({ allowPositionals: true, options: { cpu: { type: 'boolean' }, help: { type: 'boolean' } } });
  } catch (error) {
    return refuse(error.message);
  }
}

/** @type {(name: string) => string[]} */
function select(name) {
  const found = Object.keys(rows).filter((row) => row === name || row.startsWith(`${name}-`));
  return found.length > 0 ? found : refuse(`There is no row named ${name}.`);
}

function main() {
  const { values: options, positionals: names } = readArguments();
  if (options.help) return console.log(usage);
  const selected = names.length > 0 ? names.flatMap(select) : Object.keys(rows);
  if (options.cpu) settings.clock = 'cpu';

  const gibibytes = Math.round(os.totalmem() / 2 ** 30);
  const machine = `${os.cpus()[0].model}, ${os.availableParallelism()} cores, ${gibibytes} GiB`;
  const clock = options.cpu ? 'Processor time' : 'Wall time';
  console.log(`${clock} on ${machine}, with Node ${process.versions.node}.\n\n${heading}`);
  const failures = [];
  for (const name of selected) {
    try {
      for (const [index, line] of rows[name]().entries()) {
        console.log(markdown(index === 0 ? `\`${name}\`` : '', line));
        if (line.target?.met === false) failures.push(`${name} missed its target of ${line.target.text}: ${line.work}`);
      }
    } catch (error) {
      failures.push(`${name} could not be measured: ${error.message}`);
    }
  }
  for (const failure of failures) console.error(failure);
  if (failures.length > 0) process.exitCode = 1;
}

main();
