import { fill, h } from 'viewer/dom.js';
import { duration } from 'viewer/format.js';
import { phaseLabel } from 'viewer/names.js';
import { narrate } from 'viewer/narration.js';

/** @import { Queues } from 'viewer/queues.js' */
/** @import { Run } from 'viewer/run.js' */

/**
 * The time for which the schedule held the main thread since the step before.
 * @param {Run} run
 * @param {number} index
 */
function heldBefore({ steps, delays }, index) {
  const since = steps[index - 1]?.at ?? 0;
  let held = 0;
  for (const { on, from_ms: from, until_ms: until } of delays) {
    if (on === 'main' && until > since && until <= steps[index].at) held += until - from;
  }
  return held;
}

/**
 * The phase's name, and why this step happens now.
 * @param {Run} run
 * @param {Queues} queues
 * @returns {Panel}
 */
export function caption(run, queues) {
  const phase = h('span', 'phase-name');
  const text = h('p', { class: 'sentence', role: 'status' });
  return {
    element: h('div', 'caption', phase, text),
    show(index) {
      const held = heldBefore(run, index);
      phase.textContent = phaseLabel(run.steps[index].phase.phase);
      fill(
        text,
        narrate({ run, queues, index }),
        held > 0 && h('span', 'badge held', `after a delay of ${duration(held)}`),
      );
    },
  };
}
