'use strict';
// Compares loopsim's outcomes with a recording, and the differences with exceptions.json.

const { subtractOutcomes } = require('./recordings.js');

/**
 * @typedef {import('./recordings.js').Outcome} Outcome
 * @typedef {{program: string, kind: string} & Partial<Outcome>} Difference
 * @typedef {Difference & {node: string[]}} Exception `node` lists the version keys on which the difference occurs.
 * @typedef {{reason: string, differences: Exception[]}} ExceptionGroup
 */

/** @type {(program: string, recorded: Outcome[], report: {outcomes: Outcome[], complete: boolean}) => Difference[]} */
function findDifferences(program, recorded, { outcomes, complete }) {
  const toDifferences = (kind, list) => list.map(({ stdout, exit_code }) => ({ program, kind, stdout, exit_code }));
  const canFail = outcomes.some((outcome) => outcome.exit_code !== 0);
  return [
    ...toDifferences('missed', subtractOutcomes(recorded, outcomes)),
    ...toDifferences('extra', subtractOutcomes(outcomes, recorded)),
    ...(complete ? [] : [{ program, kind: 'incomplete' }]),
    ...(program.endsWith('.bug.js') && !canFail ? [{ program, kind: 'false_negative' }] : []),
    ...(program.endsWith('.fixed.js') && canFail ? [{ program, kind: 'false_positive' }] : []),
  ];
}

/** @type {(a: Difference, b: Difference) => boolean} */
const isSameDifference = (a, b) => ['program', 'kind', 'stdout', 'exit_code'].every((key) => a[key] === b[key]);

/**
 * Returns one instruction for each difference without an exception, and for each exception without a difference.
 * @param {Difference[]} differences All those of one program.
 * @param {Exception[]} exceptions All those of that program, on any version.
 * @param {string} versionKey
 * @returns {string[]}
 */
function listRequiredEdits(differences, exceptions, versionKey) {
  const edits = [];
  for (const difference of differences) {
    const matching = exceptions.filter((exception) => isSameDifference(exception, difference));
    if (matching.some(({ node }) => node.includes(versionKey))) continue;
    if (matching.length > 0) edits.push(`add "${versionKey}" to "node" in ${JSON.stringify(matching[0])}`);
    else edits.push(`add ${JSON.stringify({ ...difference, node: [versionKey] })}`);
  }
  for (const exception of exceptions.filter(({ node }) => node.includes(versionKey))) {
    if (differences.some((difference) => isSameDifference(exception, difference))) continue;
    const target = exception.node.length > 1 ? `"${versionKey}" from "node" in ` : '';
    edits.push(`remove ${target}${JSON.stringify(exception)}`);
  }
  return edits;
}

module.exports = { findDifferences, listRequiredEdits };
