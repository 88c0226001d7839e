import { caption } from 'viewer/caption.js';
import { h } from 'viewer/dom.js';
import { loopPanel } from 'viewer/loop_panel.js';
import { outputPanel } from 'viewer/output_panel.js';
import { queuePanel } from 'viewer/queue_panel.js';
import { Queues } from 'viewer/queues.js';
import { linkWith, remember, routeNumber } from 'viewer/route.js';
import { sourcePanel } from 'viewer/source_panel.js';
import { Timeline, ZOOM_STEP } from 'viewer/timeline.js';
import { Transport } from 'viewer/transport.js';

/** @import { Child } from 'viewer/dom.js' */
/** @import { Run } from 'viewer/run.js' */

/** Browsers refuse to change the address many times a second. */
const ADDRESS_DELAY_MS = 150;

/** Whether the browser or the focused element has its own use for a key. @param {KeyboardEvent} event */
function isTaken({ key, target, ctrlKey, altKey, metaKey }) {
  // Many keyboards need Alt or AltGr for a bracket.
  if (metaKey || ((ctrlKey || altKey) && key !== '[' && key !== ']')) return true;
  if (!(target instanceof Element) || document.querySelector('dialog[open]')) return true;
  if (key === ' ') return target.matches('button, select, summary');
  return key.length > 1 && target.matches('select, .lines');
}

/**
 * @param {Transport} transport
 * @param {Timeline} timeline
 * @param {KeyboardEvent} event
 */
function onKey(transport, timeline, event) {
  const stride = event.shiftKey ? 'callback' : 'step';
  /** @type {Record<string, (() => void) | undefined>} */
  const commands = {
    ArrowLeft: () => transport.move(stride, -1),
    ArrowRight: () => transport.move(stride, 1),
    '[': () => transport.move('phase', -1),
    ']': () => transport.move('phase', 1),
    Home: () => transport.go(0),
    End: () => transport.go(Infinity),
    ' ': () => transport.togglePlay(),
    '+': () => timeline.zoom(ZOOM_STEP),
    '=': () => timeline.zoom(ZOOM_STEP),
    '-': () => timeline.zoom(1 / ZOOM_STEP),
    0: () => timeline.zoom(0),
  };
  const command = commands[event.key];
  if (!command || isTaken(event)) return;
  event.preventDefault();
  command();
}

/**
 * One run, step by step.
 * @param {Run} run
 * @param {string} input
 * @param {Extras} extras
 * @param {Child[]} above
 * @returns {View}
 */
export function stepper(run, input, extras, ...above) {
  const closing = new AbortController();
  const { signal } = closing;
  const queues = new Queues(run);
  const said = caption(run, queues);
  const timeline = new Timeline(run, (step) => transport.go(step), signal);
  const panels = [sourcePanel(run, input, extras), loopPanel(run), queuePanel(run, queues), outputPanel(run), timeline];
  let addressTimer = 0;

  /** @param {number} step */
  function show(step) {
    said.element.ariaBusy = String(transport.isPlaying);
    for (const panel of [said, ...panels]) panel.show(step);
    clearTimeout(addressTimer);
    if (step !== routeNumber('step')) addressTimer = setTimeout(() => remember({ step }), ADDRESS_DELAY_MS);
  }
  /** @type {Transport} */
  const transport = new Transport(run, show, () => linkWith({ step: transport.step }));
  const board = h('div', 'board', ...panels.map(({ element }) => element));

  return {
    element: h('main', 'stepper', ...above, said.element, transport.element, board),
    open() {
      addEventListener('keydown', (event) => onKey(transport, timeline, event), { signal });
      addEventListener('resize', () => show(transport.step), { signal });
      transport.go(routeNumber('step'));
    },
    close() {
      transport.pause();
      clearTimeout(addressTimer);
      closing.abort();
    },
  };
}
