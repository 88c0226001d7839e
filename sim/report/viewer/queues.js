/** @import { Run } from 'viewer/run.js' */

/** Answers what waits in each queue at any step. */
export class Queues {
  /**
   * The steps at which tasks join and leave are packed, since each answer reads them all.
   * @type {Record<QueueName, {tasks: Task[], joins: Float64Array, leaves: Float64Array}>}
   */
  #queues;

  /** @param {Run} run */
  constructor(run) {
    /** @type {Record<QueueName, Task[]>} */
    const members = { tick: [], microtask: [], timer: [], pending: [], poll: [], immediate: [], close: [] };
    run.tasks.forEach((task) => task.queue && members[task.queue].push(task));
    members.timer.sort((a, b) => (a.due ?? 0) - (b.due ?? 0));
    // Events are served in the order in which they came about, not that in which they were asked for.
    members.poll.sort((a, b) => Math.min(a.left, run.last) - Math.min(b.left, run.last));
    const packed = Object.entries(members).map(([name, tasks]) => {
      const joins = new Float64Array(tasks.map(({ queued, ready }) => Math.min(queued, ready)));
      return [name, { tasks, joins, leaves: new Float64Array(tasks.map(({ left }) => left)) }];
    });
    this.#queues = Object.fromEntries(packed);
  }

  /**
   * How many tasks wait, and the first few.
   * @param {QueueName} name
   * @param {number} step
   * @param {number} most
   */
  at(name, step, most = 1) {
    const { tasks, joins, leaves } = this.#queues[name];
    const first = [];
    let size = 0;
    for (let index = 0; index < tasks.length; index++) {
      if (joins[index] <= step && step < leaves[index] && size++ < most) first.push(tasks[index]);
    }
    return { size, first };
  }
}
