import { button, h, svg } from 'viewer/dom.js';

const ICONS = {
  back: 'M10 3 5 8l5 5',
  forward: 'm6 3 5 5-5 5',
  play: 'M5 3v10l8-5z',
  pause: 'M5.5 3v10M10.5 3v10',
  plus: 'M3 8h10M8 3v10',
  minus: 'M3 8h10',
  link: 'm6.5 9.5 3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1',
  copy: 'M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1',
  theme: 'M8 2a6 6 0 0 0 0 12A6 6 0 0 0 8 2v12M8 5h4.5M8 8h6M8 11h4.5',
  keys: 'M1.5 4h13v8h-13zM4.5 6.7h.01M8 6.7h.01M11.5 6.7h.01M5.5 9.5h5',
  good: 'm3 8.5 3.5 3.5L13 4.5',
  bad: 'm4 4 8 8M12 4l-8 8',
  open: 'M5.5 6A2.5 2.5 0 1 1 8 8.3V10M8 13h.01',
  fork: 'M8 14V9L3.5 4.5V2M8 9l4.5-4.5V2',
};
const CONFIRMATION_MS = 1500;

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    'svg',
    { class: `icon ${name}`, viewBox: '0 0 16 16', 'aria-hidden': true },
    svg('path', { d: ICONS[name] }),
  );
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => void} onClick
 */
export function iconButton(name, label, onClick) {
  return button({ class: 'square', 'aria-label': label, title: label }, onClick, icon(name));
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => string} text
 */
export function copyButton(name, label, text) {
  const status = h('span', { class: 'toast', role: 'status' });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text());
      status.textContent = 'Copied';
      setTimeout(() => (status.textContent = ''), CONFIRMATION_MS);
    } catch {
      // A page served over plain HTTP has no clipboard.
      prompt(label, text());
    }
  };
  return h('span', 'copier', iconButton(name, label, copy), status);
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} onChange
 */
export function select(label, options, chosen, onChange) {
  const element = h('select', { 'aria-label': label, title: label });
  for (const [value, text] of options) element.append(h('option', { value, selected: value === chosen }, text));
  element.addEventListener('change', () => onChange(element.value));
  return element;
}
