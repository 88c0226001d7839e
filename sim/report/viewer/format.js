const whole = new Intl.NumberFormat('en');
const fine = new Intl.NumberFormat('en', { maximumFractionDigits: 3 });
const rough = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** @param {number} value */
export const number = (value) => whole.format(value);

/**
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

/** A moment on the virtual clock. @param {number} ms */
export const moment = (ms) => `${fine.format(ms)} ms`;

/** A length of time. @param {number} ms */
export function duration(ms) {
  if (ms > 0 && ms < 0.9995) return `${rough.format(ms * 1000)} µs`;
  return ms < 10_000 ? `${ms < 1000 ? rough.format(ms) : number(Math.round(ms))} ms` : `${rough.format(ms / 1000)} s`;
}

/** Never rounds to none or to all. @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.001) return '<0.1%';
  return share < 1 && share > 0.999 ? '>99.9%' : `${Number((share * 100).toFixed(1))}%`;
}

/**
 * One line of a user's text, with control characters made visible, so that none hides or reorders what is around it.
 * @param {string} text
 * @param {number} most Characters to keep.
 */
export function visible(text, most = 2000) {
  const kept = text.length > most ? `${text.slice(0, most).replace(/\p{Surrogate}$/u, '')}…` : text;
  return kept.replace(/(?!\t)[\p{Control}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 32 ? String.fromCharCode(0x2400 + code) : `\\u${code.toString(16).padStart(4, '0')}`;
  });
}

/** A final line break starts no new line. @param {string} text */
export function linesOf(text) {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/**
 * The version as it was requested: "26" or "26.10".
 * @param {Profile} profile
 */
export const formatVersion = (profile) => profile.label ?? String(profile.node);
