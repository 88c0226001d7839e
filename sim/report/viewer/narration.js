// One sentence for each step. It puts what the trace records into words, and predicts nothing.

import { count, duration, linesOf, moment, visible } from 'viewer/format.js';
import { KINDS, nameOf, whereOf } from 'viewer/names.js';

/** @import { Queues } from 'viewer/queues.js' */
/** @import { Run } from 'viewer/run.js' */
/** @typedef {{run: Run, queues: Queues, index: number}} Position */

const LONGEST_QUOTE = 80;
const REACTIONS = ['then', 'catch', 'finally'];
const FIRST_NODE_TO_DRAIN_BETWEEN_CALLBACKS = 11;

/** @type {Record<string, string>} */
const WAKERS = {
  timer: 'its timeout for the next timer is over',
  pool: 'the pool has finished some work',
  network: 'a socket or port is ready',
};

/** @type {Partial<Record<PhaseName, string>>} */
const SOCKET_REASONS = {
  pending: 'libuv put this result off until the pending phase',
  close: 'its handle was closed, and the close phase reports that',
};

/** @param {string} text */
const quote = (text) => `“${visible(linesOf(text.slice(0, 2 * LONGEST_QUOTE)).join(' ↵ '), LONGEST_QUOTE)}”`;

/** @param {string} text */
const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/**
 * @param {Run} run
 * @param {number} id
 */
function subject(run, id) {
  const task = run.tasks[id];
  const name = nameOf(run, task);
  const where = whereOf(run, task.place);
  const { api, label } = run.place(task.place) ?? {};
  let named = name === label ? name : `The ${name} callback`;
  if (task.kind === 'net') named = `The ${name} event`;
  else if (api === 'await') named = `The rest of ${label ? name : 'the async function'}`;
  return where ? `${named} (${where})` : named;
}

/**
 * @param {Position} position
 * @param {Phase} phase
 */
function onPhase({ queues, index }, phase) {
  const isBusy = phase.callbacks.length > 0;
  switch (phase.phase) {
    case 'main':
      return 'Node starts: every queue is empty, and the loop is not turning yet.';
    case 'timers': {
      const name = phase.iteration === 0 ? 'Before its first iteration, the loop checks the timers' : 'Timers phase';
      const [next] = queues.at('timer', index).first;
      if (isBusy) return `${name}: a timer is due.`;
      return next
        ? `${name}: none is due by the loop’s clock; the next is set for ${moment(next.due ?? 0)}.`
        : `${name}: none is set.`;
    }
    case 'pending':
      return isBusy
        ? 'Pending phase: I/O results that libuv put off are waiting.'
        : 'Pending phase: no I/O result was put off, so the loop moves on.';
    case 'idle':
    case 'prepare':
      return 'Idle and prepare are Node’s own phases: none of your code runs in them.';
    case 'poll':
      return sentence(phase.why ?? 'poll phase: the loop looks for I/O');
    case 'check': {
      const { size } = queues.at('immediate', index);
      if (size === 0) return 'Check phase: no immediate is waiting, so the loop moves on.';
      return `Check phase: ${count(size, 'immediate')} waiting.`;
    }
    case 'close':
      return isBusy
        ? 'Close phase: handles that were closed get their last callback.'
        : 'Close phase: no handle is closing, so the loop moves on.';
    case 'exit':
      if (phase.callbacks[0]?.kind === 'before_exit') return 'Nothing is left that keeps the loop alive, so it stops.';
      return 'The loop has stopped, and the process prepares to exit.';
  }
}

/** @param {Callback} callback */
function timerReason({ at_ms: at, due_ms: due = at }) {
  if (at < due) {
    const early = duration(due - at);
    return `it is due at ${moment(due)}, and the loop’s clock counts whole milliseconds, so it is ${early} early`;
  }
  return `it was due at ${moment(due)}${at > due ? `, ${duration(at - due)} ago` : ''}`;
}

/**
 * @param {Position} position
 * @param {Callback} callback
 */
function reasonToRun({ run, queues, index }, callback) {
  const { phase } = run.steps[index];
  const before = run.steps[index - 1].callback?.kind;
  const ticksWait = queues.at('tick', index).size > 0;
  const keepsGoing =
    run.profile.node < FIRST_NODE_TO_DRAIN_BETWEEN_CALLBACKS &&
    before === callback.kind &&
    (ticksWait || queues.at('microtask', index).size > 0);
  const aside = keepsGoing ? `, and Node ${run.profile.node} does not stop for ticks or microtasks in between` : '';
  switch (callback.kind) {
    case 'tick':
      if (before === 'microtask') return 'the microtasks have run out, so Node goes back to the tick queue';
      return 'Node empties the tick queue first, ahead of microtasks and of the loop';
    case 'microtask':
      if (ticksWait) return 'a tick is waiting, but once microtasks start they all run first';
      return 'no tick is waiting, and all microtasks run before the loop goes on';
    case 'timer':
      return timerReason(callback) + aside;
    case 'immediate':
      return `it is first in the queue of immediates, which the check phase serves${aside}`;
    case 'job':
      return 'the pool has finished its work, and poll hands over the result';
    case 'net':
      return SOCKET_REASONS[phase.phase] ?? 'poll found its socket or port ready';
    default:
      return 'an error or a rejection was not handled, and the process listens for that';
  }
}

/**
 * @param {Position} position
 * @param {Callback} callback
 */
function onCallback(position, callback) {
  const { run, index } = position;
  if (callback.resumed) return 'The handler has returned, and the interrupted code goes on.';
  if (callback.kind === 'handler' && !callback.detail) return 'Node itself acts here, outside any callback.';
  switch (callback.kind) {
    case 'main':
      if (run.steps[index].phase.phase === 'poll')
        return 'The module’s body runs inside poll, since Node read its file through the pool.';
      return 'The main script runs first, to its end: nothing that it queues can interrupt it.';
    case 'before_exit':
      return 'Node emits beforeExit, whose listeners may give the loop more to do.';
    case 'exit':
      return 'Node emits exit: its listeners run, but the loop will not turn again.';
    default:
      return `${subject(run, callback.id)} runs: ${reasonToRun(position, callback)}.`;
  }
}

/**
 * @param {string} api
 * @param {TaskKind} kind
 * @param {number} due
 */
function onQueue(api, kind, due) {
  switch (kind) {
    case 'timer':
      return `${api} sets a timer, due at ${moment(due)}.`;
    case 'immediate':
      return `${api} queues an immediate, which waits for a check phase.`;
    case 'tick':
      return `${api} queues a tick, which runs before the loop goes on.`;
    case 'microtask':
      if (api === 'await')
        return 'What an await waits for has settled, so the rest of its function joins the microtasks.';
      if (REACTIONS.includes(api)) return `A promise has settled, so its ${api} callback joins the microtasks.`;
      return `${api} queues a microtask, which runs before the loop goes on.`;
    case 'job':
      return `${api} hands work to the thread pool; its callback waits for a poll phase.`;
    default:
      return `${api} queues a ${KINDS[kind].noun}.`;
  }
}

/**
 * @param {Run} run
 * @param {Action} action
 */
function onAction(run, action) {
  const api = visible(run.place(action.place)?.api || 'Node', LONGEST_QUOTE);
  switch (action.do) {
    case 'queue':
      return onQueue(api, action.kind, action.due_ms ?? 0);
    case 'cancel':
      return `The ${KINDS[action.kind].noun} ${nameOf(run, run.tasks[action.id])} is taken off its queue.`;
    case 'call':
      return `A call on a socket or port (${api}) returns at once; its result comes back as an event.`;
    case 'print':
      return `It prints ${quote(action.text)} at once, without waiting for the loop.`;
    case 'stderr':
      return `It writes ${quote(action.text)} to standard error.`;
    case 'busy': {
      const doing = action.what === 'busy' ? 'is busy' : `waits in ${visible(action.what, LONGEST_QUOTE)}`;
      return `The main thread ${doing} for ${duration(action.until_ms - action.at_ms)}, and no other callback can run.`;
    }
    case 'throw':
      if (action.handled) return `${quote(action.message)} is not caught, but a process handler takes it.`;
      return `${quote(action.message)} is not caught, and that ends the process.`;
  }
}

/**
 * @param {Run} run
 * @param {Phase} phase
 */
function reasonToWake(run, { reason = '', trips, callbacks }) {
  const trip = trips?.at(-1);
  if (reason !== 'pool' || !trip) return WAKERS[reason] ?? 'it has work';
  const finished = `a pool thread has finished ${visible(trip.name)}`;
  const job = run.tasks[trip.id];
  const whole = run.place(job.place)?.api ?? 'a job';
  return callbacks.length > 0 ? finished : `${finished}, but that is only a part of ${whole}, so no callback runs`;
}

/** @param {Trace} trace */
function onEnd({ cut, error, exit_code: code, duration_ms: took }) {
  if (cut) return `The trace stops here, at ${cut.limit}, but the run has not ended.`;
  if (error) return `The process dies of ${quote(error.message)}, with exit code ${code}.`;
  return `The process exits with code ${code}, after ${duration(took)}.`;
}

/** @param {Position} position */
export function narrate(position) {
  const { run, index } = position;
  const { kind, phase, callback, action } = run.steps[index];
  if (action) return onAction(run, action);
  if (callback) return onCallback(position, callback);
  if (kind === 'end') return onEnd(run.trace);
  if (kind === 'phase') return onPhase(position, phase);
  return `Poll wakes after ${duration(phase.blocked_ms ?? 0)}: ${reasonToWake(run, phase)}.`;
}
