import { icon } from 'viewer/controls.js';
import { button, h } from 'viewer/dom.js';
import { count, moment, number, visible } from 'viewer/format.js';
import { cutNotice, notice } from 'viewer/notices.js';
import { outcomeCard } from 'viewer/outcome_card.js';
import { href } from 'viewer/route.js';

/** @import { Choices } from 'viewer/choices.js' */
/** @import { IconName } from 'viewer/controls.js' */
/** @import { Child } from 'viewer/dom.js' */

const PAGE_SIZE = 50;

/** @type {Record<Verdict, {title: string, tone: IconName}>} */
export const VERDICTS = {
  one_outcome: { title: 'One outcome', tone: 'good' },
  several_outcomes: { title: 'Several outcomes', tone: 'fork' },
  inconclusive: { title: 'Inconclusive', tone: 'open' },
  too_many_outcomes: { title: 'More than one outcome', tone: 'bad' },
  expectation_broken: { title: 'An expectation can break', tone: 'bad' },
  can_fail: { title: 'It can fail', tone: 'bad' },
  always_fails: { title: 'Each outcome found is a failure', tone: 'bad' },
};

/** @type {Record<string, IconName>} */
const STATUS_TONES = { holds: 'good', broken: 'bad', undecided: 'open' };

/**
 * @param {{title: string, tone: IconName}} verdict
 * @param {string} summary
 * @param {Child[]} more
 */
export function banner({ title, tone }, summary, ...more) {
  const text = h('div', '', h('h2', '', title), h('p', '', visible(summary)), ...more);
  return h('section', `card verdict tone-${tone}`, h('span', 'emblem', icon(tone)), text);
}

/**
 * Adds items to a list a page at a time, and returns the button that adds the next.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 */
export function paged(list, items, draw) {
  let shown = 0;
  const add = () => {
    list.append(...items.slice(shown, (shown += PAGE_SIZE)).map(draw));
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
  };
  const more = button('more', add);
  add();
  return more;
}

/** @param {Exploration} version */
function facts({ outcomes, seeds, searched, complete, states, stall_ms: stall, sampled }) {
  const search = searched ? `${complete ? 'complete' : 'incomplete'}, ${count(states, 'state')}` : 'not run';
  const rows = [
    ['Outcomes', number(outcomes.length)],
    ['Seeds', number(seeds)],
    ['Search', search],
    ['Bound on a delay', moment(stall)],
    ...(sampled.length > 0 ? [['Only sampled', sampled.join(', ')]] : []),
  ];
  return h('dl', 'facts', ...rows.map(([name, value]) => h('div', '', h('dt', '', name), h('dd', '', value))));
}

/**
 * @param {Exploration} version
 * @param {Choice[]} own
 */
function expectationList({ expectations }, own) {
  const rows = expectations.map(({ claim, status, reason, outcome }) => {
    const breaker = outcome === undefined ? undefined : own[outcome];
    const tone = STATUS_TONES[status];
    return h(
      'li',
      '',
      h('span', `badge ${tone}`, icon(tone), status),
      h('span', '', visible(claim), reason && h('span', 'aside', ` ${visible(reason)}`)),
      breaker && h('a', { href: breaker.outcome.trace && href({ outcome: breaker.id }) }, breaker.title),
    );
  });
  return rows.length > 0 && h('ul', { class: 'card expectations', 'aria-label': 'Expectations' }, ...rows);
}

/**
 * One version's verdict and outcomes.
 * @param {Exploration} version
 * @param {Choices} choices
 * @param {Child[]} above
 * @returns {View}
 */
export function overview(version, choices, ...above) {
  const own = choices.of(version);
  // A failure must not hide on a later page.
  const failingFirst = own.toSorted((a, b) => Number(b.outcome.exit_code !== 0) - Number(a.outcome.exit_code !== 0));
  const list = h('div', 'outcomes');
  const more = paged(list, failingFirst, (choice) => outcomeCard(choice, choices));
  const element = h(
    'main',
    'report',
    ...above,
    banner(VERDICTS[version.verdict], version.summary, facts(version)),
    version.limits.length > 0 &&
      notice('There may be more outcomes.', `The work was cut short by ${version.limits.join(' and ')}.`),
    version.cut && cutNotice(version.cut),
    expectationList(version, own),
    own.length > 1 &&
      h(
        'p',
        'aside',
        'A share says how often seeded timing gave an outcome, not how often your machine will. ',
        '≠ marks a line that differs from the nominal run, in which everything takes its typical time.',
      ),
    list,
    more,
  );
  return { element };
}
