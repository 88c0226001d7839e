// All that a link needs is in the address's fragment, such as #outcome=2&step=14.

/** @typedef {Record<string, string | number>} Route */

const current = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} name */
export const routeValue = (name) => current().get(name) ?? undefined;

/** Zero if it is missing or no number. @param {string} name */
export const routeNumber = (name) => Number.parseInt(routeValue(name) ?? '') || 0;

/** @param {Route} route */
export function href(route) {
  const pairs = Object.entries(route).map(([name, value]) => [name, String(value)]);
  return `#${new URLSearchParams(pairs)}`;
}

/** The whole address of this view, with some of it changed. @param {Route} changes */
export function linkWith(changes) {
  return location.href.split('#')[0] + href({ ...Object.fromEntries(current()), ...changes });
}

/** Changes the address, but not the view or the history. @param {Route} changes */
export function remember(changes) {
  history.replaceState(null, '', linkWith(changes));
}
