import { chip, mark } from 'viewer/chip.js';
import { card, fill, h } from 'viewer/dom.js';
import { moment, number } from 'viewer/format.js';

/** @import { Queues } from 'viewer/queues.js' */
/** @import { Run } from 'viewer/run.js' */

const MOST_CHIPS = 6;

/** @type {[QueueName, label: string, TaskKind][]} */
const ROWS = [
  ['tick', 'nextTick', 'tick'],
  ['microtask', 'microtasks', 'microtask'],
  ['timer', 'timers', 'timer'],
  ['pending', 'pending', 'net'],
  ['poll', 'poll', 'job'],
  ['immediate', 'immediates', 'immediate'],
  ['close', 'close', 'net'],
];

/**
 * @param {Run} run
 * @param {Task} task
 * @param {number} step
 */
function waitingChip(run, task, step) {
  const isAway = (task.kind === 'job' || task.kind === 'net') && task.ready > step;
  const due = task.due === undefined ? undefined : `due ${moment(task.due)}`;
  const element = chip(run, task, isAway && task.kind === 'job' ? 'in the pool' : due);
  element.classList.toggle('not-ready', isAway || (task.due ?? 0) > run.steps[step].at);
  element.classList.toggle('fresh', task.queued === step || task.ready === step);
  return element;
}

/**
 * @param {Run} run
 * @param {Queues} queues
 * @returns {Panel}
 */
export function queuePanel(run, queues) {
  const rows = ROWS.map(([name, label, kind]) => {
    const size = h('span', 'size');
    const chips = h('dd');
    const row = h(
      'div',
      { class: `queue kind-${kind}`, 'data-queue': name },
      h('dt', '', mark(kind), label, size),
      chips,
    );
    return { name, row, size, chips };
  });
  const legend = h('span', 'aside', 'dashed: not ready yet');
  return {
    element: card('queues', 'Queues', legend, h('dl', { tabindex: 0 }, ...rows.map(({ row }) => row))),
    show(step) {
      const { callback } = run.steps[step];
      for (const { name, row, size, chips } of rows) {
        const waiting = queues.at(name, step, MOST_CHIPS);
        const more = waiting.size - waiting.first.length;
        row.classList.toggle('serving', callback !== undefined && run.tasks[callback.id].queue === name);
        size.textContent = waiting.size ? number(waiting.size) : '';
        fill(
          chips,
          ...waiting.first.map((task) => waitingChip(run, task, step)),
          more > 0 && h('span', 'aside', `and ${number(more)} more`),
        );
      }
    },
  };
}
