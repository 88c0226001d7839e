import { iconButton } from 'viewer/controls.js';
import { button, h, svg } from 'viewer/dom.js';
import { formatVersion, visible } from 'viewer/format.js';

const KEYS = [
  ['← →', 'Previous or next step'],
  ['Shift ← →', 'Previous or next callback'],
  ['[ ]', 'Previous or next phase'],
  ['Home End', 'Start or end of the run'],
  ['Space', 'Play or pause'],
  ['+ - 0', 'Zoom the timeline in, out, or to the whole run'],
];

function keysDialog() {
  const rows = KEYS.map(([keys, effect]) =>
    h('div', '', h('dt', '', ...keys.split(' ').map((key) => h('kbd', '', key))), h('dd', '', effect)),
  );
  const dialog = h('dialog', { 'aria-label': 'Keys' }, h('h2', '', 'Keys in the stepper'), h('dl', '', ...rows));
  const pointer = h('p', 'aside', 'On the timeline, click to go to a step, drag to move, and Ctrl-scroll to zoom.');
  dialog.append(
    pointer,
    button('', () => dialog.close(), 'Close'),
  );
  return dialog;
}

/** Follows the system's theme, until the button picks the other. */
function themeButton() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const root = document.documentElement;
  /** @param {boolean} isDark */
  const apply = (isDark) => {
    root.dataset.theme = isDark ? 'dark' : 'light';
    dispatchEvent(new Event('themechange'));
  };
  apply(system.matches);
  system.addEventListener('change', () => apply(system.matches));
  return iconButton('theme', 'Switch between light and dark', () => apply(root.dataset.theme !== 'dark'));
}

/** @param {Heading} report */
export function header({ input, name, profile }) {
  const file = visible(input === '-' ? 'standard input' : input);
  const title = name ? visible(name) : file;
  document.title = `${title} · loopsim`;
  const logo = svg(
    'svg',
    { class: 'logo', viewBox: '0 0 20 20', 'aria-hidden': true },
    svg('path', { d: 'M17 10a7 7 0 1 1-7-7' }),
    svg('circle', { cx: 15, cy: 5, r: 2.4 }),
  );
  const dialog = keysDialog();
  return h(
    'header',
    'top',
    h('span', 'brand', logo, h('span', '', 'loopsim')),
    h('h1', { title: file }, title),
    profile &&
      h('span', 'badge', `Node ${formatVersion(profile)}`, h('span', 'wide-only', ` · libuv ${profile.libuv}`)),
    h(
      'span',
      'wide-only',
      iconButton('keys', 'Keys', () => dialog.showModal()),
    ),
    themeButton(),
    dialog,
  );
}
