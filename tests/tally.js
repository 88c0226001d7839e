'use strict';
// Adds up the test cases in Meson's logs: node tests/tally.js LOG...

const fs = require('node:fs');

/** The summaries of doctest, of node:test and of the other test programs. Every group after the first is a failure. */
const summaryPatterns = [
  /test cases: +\d+ \| +(\d+) passed \| +(\d+) failed \| +(\d+) skipped/,
  /^# pass (\d+)\n# fail (\d+)\n# cancelled (\d+)\n# skipped (\d+)\n# todo (\d+)$/m,
  /^(\d+) passed, (\d+) failed$/m,
];

/**
 * A skipped case counts as failed. So does a program that crashes, is skipped, prints no summary or runs no case.
 * @param {{result: string, stdout?: string}} test One test program.
 * @returns {{passed: number, failed: number}}
 */
function countCases({ result, stdout = '' }) {
  const summary = summaryPatterns.map((pattern) => pattern.exec(stdout)).find(Boolean);
  if (!summary) return { passed: 0, failed: 1 };
  const [passed, ...failureCounts] = summary.slice(1).map(Number);
  const failed = failureCounts.reduce((sum, count) => sum + count);
  return { passed, failed: Math.max(failed, result === 'OK' && passed > 0 ? 0 : 1) };
}

let passed = 0;
let failed = 0;
for (const log of process.argv.slice(2)) {
  if (!fs.existsSync(log)) {
    console.error(`No tests ran for ${log}`);
    failed += 1;
    continue;
  }
  for (const line of fs.readFileSync(log, 'utf8').split('\n').filter(Boolean)) {
    const test = JSON.parse(line);
    const counts = countCases(test);
    if (counts.failed > 0) console.error(`${test.name}: ${counts.failed} failed, skipped or without a summary`);
    passed += counts.passed;
    failed += counts.failed;
  }
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed === 0 && passed > 0 ? 0 : 1;
