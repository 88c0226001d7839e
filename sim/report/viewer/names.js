import { visible } from 'viewer/format.js';

/** @import { Run } from 'viewer/run.js' */

const LONGEST_NAME = 48;

/** Each kind has a mark as well as a colour. @type {Record<TaskKind, {noun: string, mark: string}>} */
export const KINDS = {
  main: { noun: 'main script', mark: '■' },
  tick: { noun: 'tick', mark: '▲' },
  microtask: { noun: 'microtask', mark: '▼' },
  timer: { noun: 'timer', mark: '◆' },
  immediate: { noun: 'immediate', mark: '★' },
  job: { noun: 'pool job', mark: '●' },
  net: { noun: 'socket event', mark: '◎' },
  handler: { noun: 'process handler', mark: '□' },
  before_exit: { noun: 'beforeExit', mark: '□' },
  exit: { noun: 'exit', mark: '□' },
};

/**
 * The callback's own name where it has one, or else what queued it.
 * @param {Run} run
 * @param {Task} task
 */
export function nameOf(run, task) {
  const place = run.place(task.place);
  const detail = task.callback?.detail;
  const name = task.kind === 'net' || task.kind === 'handler' ? detail : place?.label;
  return visible(name || place?.api || detail || KINDS[task.kind].noun, LONGEST_NAME);
}

/**
 * A place in few words: a file's name is left out if there is no other.
 * @param {Run} run
 * @param {number | undefined} index
 */
export function whereOf(run, index) {
  const { where = '', line } = run.place(index) ?? {};
  return run.hasOneFile && where.endsWith(`:${line}`) ? `line ${line}` : visible(where, LONGEST_NAME);
}

/** @param {PhaseName} phase */
export const phaseLabel = (phase) => (phase === 'idle' || phase === 'prepare' ? 'idle, prepare' : phase);
