import { h } from 'viewer/dom.js';
import { KINDS, nameOf, whereOf } from 'viewer/names.js';

/** @import { Run } from 'viewer/run.js' */

/** @param {TaskKind} kind */
export const mark = (kind) => h('span', { class: `mark kind-${kind}`, 'aria-hidden': true }, KINDS[kind].mark);

/**
 * A task, as it looks wherever it appears.
 * @param {Run} run
 * @param {Task} task
 * @param {string} [state] Follows its place, such as "due 5 ms".
 */
export function chip(run, task, state) {
  const name = nameOf(run, task);
  const where = whereOf(run, task.place);
  const attributes = { class: `chip kind-${task.kind}`, title: `${KINDS[task.kind].noun}: ${name} ${where}` };
  const details = [where && h('small', '', where), state && h('small', 'state', state)];
  return h('span', attributes, mark(task.kind), h('b', '', name), ...details);
}
