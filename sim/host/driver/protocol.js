// The numbers that cross the pipe. Each list is in the order of the C++ enum of the same name.
'use strict';

/**
 * @template {string} Name
 * @param {...Name} names
 * @returns {Readonly<Record<Name, number>>}
 */
function enumeration(...names) {
  return /** @type {any} */ (Object.fromEntries(names.map((name, index) => [name, index])));
}

const Input = enumeration(
  'Start',
  'Timer',
  'Immediate',
  'Job',
  'Net',
  'Drain',
  'BeforeExit',
  'Exit',
  'Answer',
  'WarmUp',
);

// prettier-ignore
const Tag = enumeration(
  'Hello',
  'StartTimer', 'ClearTimer', 'ReferenceTimer', 'QueueImmediate', 'ClearImmediate', 'ReferenceImmediate',
  'Submit', 'TellNet', 'Print', 'Work', 'Busy', 'NoteRandom', 'Count', 'Threw', 'Handled',
  'Locate', 'Queue', 'Begin', 'End',
  'ReadClock', 'ReadFraction', 'CallFile', 'CallNet', 'Pause', 'Done', 'Exit', 'Refuse',
  'SetPoolSize', 'WriteStderr',
);

const Completion = enumeration('Returned', 'Threw');
const ClockKind = enumeration('Wall', 'Monotonic');
const TaskKind = enumeration('Main', 'Timer', 'Immediate', 'Job', 'Net', 'Tick', 'Microtask', 'Handler');
const Cost = enumeration('Startup', 'Iteration', 'Callback', 'FirstTimer', 'Timer', 'FirstPrint', 'Print');

module.exports = { enumeration, Input, Tag, Completion, ClockKind, TaskKind, Cost };
