import { firstIndex } from 'viewer/search.js';

/** @type {Partial<Record<TaskKind, QueueName>>} */
const QUEUE_OF_KIND = { tick: 'tick', microtask: 'microtask', timer: 'timer', immediate: 'immediate', job: 'poll' };
/** @type {Partial<Record<PhaseName, QueueName>>} */
const QUEUE_OF_PHASE = { pending: 'pending', poll: 'poll', close: 'close' };

/** Node emits these in every run; they get a step only if a listener acts. @param {Callback} callback */
const isUnheard = ({ kind, actions }) => (kind === 'before_exit' || kind === 'exit') && actions.length === 0;

/** A trace as a list of steps, with the step at which each thing in it happens. It decides nothing about the loop. */
export class Run {
  /** @type {Step[]} */ steps = [];
  /** @type {Task[]} By id. */ tasks = [];
  /** @type {number[]} The step that starts each phase. */ phaseSteps = [];
  /** @type {number[]} The step that starts each callback. */ callbackSteps = [];
  /** @type {number[]} */ wakeSteps = [];
  /** @type {{step: number, text: string}[]} */ prints = [];
  /** @type {Trip[]} */ trips = [];
  /** @type {Delay[]} */ delays = [];
  #now = 0;
  /** @type {Partial<Record<QueueName, number>>} */ #lastServed = {};

  /**
   * @param {Trace} trace
   * @param {Profile} profile
   */
  constructor(trace, profile) {
    this.trace = trace;
    this.profile = profile;
    const file = trace.places.find((place) => place.file)?.file;
    this.hasOneFile = trace.places.every((place) => !place.file || place.file === file);
    for (const phase of trace.phases) this.#addPhase(phase);
    const lastPhase = trace.phases.at(-1) ?? { iteration: 0, phase: 'main', at_ms: 0, callbacks: [] };
    this.last = this.#add('end', trace.duration_ms, lastPhase);
  }

  /** @param {number | undefined} index */
  place(index) {
    return index === undefined ? undefined : this.trace.places[index];
  }

  /** The callback that starts at one of `callbackSteps`. @param {number} step */
  callbackAt(step) {
    return /** @type {Callback} */ (this.steps[step].callback);
  }

  /**
   * The nearest of some steps in a direction, or that end of the run.
   * @param {number[]} stops
   * @param {number} from
   * @param {number} direction
   */
  nearest(stops, from, direction) {
    if (direction > 0) return stops[firstIndex(stops.length, (index) => stops[index] > from)] ?? this.last;
    return stops[firstIndex(stops.length, (index) => stops[index] >= from) - 1] ?? 0;
  }

  /**
   * The step that led to a callback: where it was queued, or the last call on its socket. @param {Callback} callback
   */
  causeOf(callback) {
    const { queued, left } = this.tasks[callback.id];
    if (queued < left) return queued;
    const start = callback.cause && this.tasks[callback.cause.by]?.left;
    if (start === undefined || !this.steps[start]?.callback) return undefined;
    const call = this.callbackAt(start).actions.findLastIndex(({ place }) => place === callback.place);
    return start + 1 + call;
  }

  /**
   * @param {Step['kind']} kind
   * @param {number} at
   * @param {Phase} phase
   * @param {Callback} [callback]
   * @param {Action} [action]
   */
  #add(kind, at, phase, callback, action) {
    // Sums of rounded times may fall a hair behind.
    this.#now = Math.max(this.#now, at);
    return this.steps.push({ kind, at: this.#now, phase, callback, action }) - 1;
  }

  /** @param {{id: number, kind: TaskKind, place?: number, due_ms?: number}} mention */
  #task({ id, kind, place, due_ms: due }) {
    const never = Infinity;
    const queue = QUEUE_OF_KIND[kind];
    return (this.tasks[id] ??= {
      kind,
      place,
      due,
      queued: never,
      ready: never,
      left: never,
      queue,
      callback: undefined,
    });
  }

  /** @param {Phase} phase */
  #addPhase(phase) {
    // Idle and prepare are one stop, since no JavaScript runs in either.
    if (phase.phase !== 'prepare' || phase.callbacks.length > 0) {
      this.phaseSteps.push(this.#add('phase', phase.at_ms, phase));
    }
    if (phase.blocked_ms) this.wakeSteps.push(this.#add('wake', phase.at_ms + phase.blocked_ms, phase));
    const first = this.steps.length - 1;
    for (const callback of phase.callbacks) if (!isUnheard(callback)) this.#addCallback(phase, callback);
    if (phase.ready) this.#markReady(phase, first);
    const queue = QUEUE_OF_PHASE[phase.phase];
    if (queue) this.#queueEvents(phase, queue, first);
    if (phase.trips) for (const trip of phase.trips) this.trips.push(trip);
    if (phase.delays) for (const delay of phase.delays) this.delays.push(delay);
  }

  /**
   * @param {Phase} phase
   * @param {number} first The last step before its callbacks.
   */
  #markReady(phase, first) {
    const { steps } = this;
    for (const ready of phase.ready ?? []) {
      const task = this.#task(ready);
      task.ready = firstIndex(steps.length, (index) => steps[index].at >= ready.at_ms, first + 1) - 1;
    }
  }

  /**
   * A trace names a socket's event only as it runs. It is shown as waiting from the start of its phase, and before that
   * from its cause, unless a phase of that name has passed it by since.
   * @param {Phase} phase
   * @param {QueueName} queue
   * @param {number} first The last step before its callbacks.
   */
  #queueEvents(phase, queue, first) {
    for (const callback of phase.callbacks) {
      if (callback.kind !== 'net' || callback.resumed) continue;
      const task = this.tasks[callback.id];
      const cause = this.causeOf(callback) ?? -1;
      task.queue = queue;
      task.ready = Math.min(task.ready, Math.max(first, cause));
      if (cause >= (this.#lastServed[queue] ?? 0)) task.queued = cause;
    }
    this.#lastServed[queue] = first;
  }

  /**
   * @param {Phase} phase
   * @param {Callback} callback
   */
  #addCallback(phase, callback) {
    const start = this.#add('callback', callback.at_ms, phase, callback);
    this.callbackSteps.push(start);
    const task = this.#task(callback);
    if (!task.callback) {
      task.callback = callback;
      task.left = start;
    }
    for (const action of callback.actions) {
      const step = this.#add('action', action.at_ms, phase, callback, action);
      if (action.do === 'queue') this.#task(action).queued = step;
      else if (action.do === 'print') this.prints.push({ step, text: action.text });
      else if (action.do === 'cancel') this.#task(action).left = Math.min(this.#task(action).left, step);
    }
  }
}
