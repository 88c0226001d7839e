import { h } from 'viewer/dom.js';

const KEYWORDS =
  'async await break case catch class const continue else export finally for from function if import let new of ' +
  'return switch throw try var while yield';
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*.*?(?:\*/|$)|^\s*\*(?:[ /].*)?$)`,
    String.raw`(?<key>"\w*"(?=\s*:))`,
    String.raw`(?<string>(?<quote>["'\x60])(?:\\.|(?!\k<quote>)[^\\])*\k<quote>)`,
    String.raw`(?<number>\b\d[\d_.]*)`,
    String.raw`(?<keyword>(?<![.$])\b(?:${KEYWORDS.replaceAll(' ', '|')})\b)`,
  ].join('|'),
  'g',
);

/**
 * Tints one line of JavaScript or JSON. It sees no other line, so it may tint wrongly, but it keeps every character.
 * @param {string} line
 */
export function highlight(line) {
  const parts = [];
  let end = 0;
  for (const { 0: text, index, groups = {} } of line.matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    parts.push(line.slice(end, index), h('span', `token-${kind}`, text));
    end = index + text.length;
  }
  return [...parts, line.slice(end)];
}
