/**
 * The first index from `low` up to `high` that passes a test which, once passed, stays passed; `high` if none does.
 * @param {number} high
 * @param {(index: number) => boolean} passes
 */
export function firstIndex(high, passes, low = 0) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
