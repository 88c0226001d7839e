import { icon } from 'viewer/controls.js';
import { h } from 'viewer/dom.js';
import { formatVersion } from 'viewer/format.js';
import { delayText, exitBadge, outputExcerpt, shareText } from 'viewer/outcome_card.js';
import { banner, paged, VERDICTS } from 'viewer/overview.js';
import { href } from 'viewer/route.js';

/** @import { Choices } from 'viewer/choices.js' */
/** @import { Child } from 'viewer/dom.js' */

/** @param {Exploration} version */
function columnHead({ profile, verdict }) {
  const { title, tone } = VERDICTS[verdict];
  const link = h('a', { href: href({ node: formatVersion(profile) }) }, `Node ${formatVersion(profile)}`);
  return h('th', { scope: 'col' }, link, h('small', `tone-${tone}`, icon(tone), title));
}

/**
 * @param {Exploration} version
 * @param {Choice | undefined} choice
 */
function cell({ complete, sampled, profile }, choice) {
  if (!choice) return h('td', 'absent', complete && sampled.length === 0 ? 'never' : 'not seen');
  const { outcome, id, title } = choice;
  const target = href(outcome.trace ? { outcome: id } : { node: formatVersion(profile) });
  return h('td', 'present', h('a', { href: target, title }, shareText(outcome)), h('small', '', delayText(outcome)));
}

/** Two outcomes that show how the versions differ. @param {Choices} choices */
function tellingPair({ traced }) {
  const [left] = traced;
  const others = traced.filter(({ version }) => version !== left.version);
  const right =
    others.find(({ outcome }) => !left.version.outcomes.some(({ stdout }) => stdout === outcome.stdout)) ??
    others.at(-1);
  return right && href({ left: left.id, right: right.id });
}

/**
 * Which version gives which outcome.
 * @param {Comparison} comparison
 * @param {Choices} choices
 * @param {Child[]} above
 * @returns {View}
 */
export function versionTable({ verdict, summary, same, versions, outcomes }, choices, ...above) {
  const own = versions.map((version) => choices.of(version));
  const body = h('tbody');
  const more = paged(body, outcomes, (row) =>
    h(
      'tr',
      '',
      h('th', { scope: 'row' }, outputExcerpt(row.stdout, outcomes[0].stdout), exitBadge(row.exit_code)),
      ...versions.map((version, column) =>
        cell(version, own[column][row.versions[formatVersion(version.profile)] ?? -1]),
      ),
    ),
  );
  const head = h('thead', '', h('tr', '', h('th', { scope: 'col' }, 'Output'), ...versions.map(columnHead)));
  const pair = tellingPair(choices);
  const isHarmless = verdict === 'one_outcome' || verdict === 'several_outcomes';
  const element = h(
    'main',
    'report',
    ...above,
    banner(isHarmless && !same ? { title: 'The versions differ', tone: 'fork' } : VERDICTS[verdict], summary),
    h(
      'div',
      { class: 'card versions', tabindex: 0, role: 'group', 'aria-label': 'Outcomes by version' },
      h('table', '', head, body),
    ),
    more,
    pair && h('div', 'tools', h('a', { class: 'button', href: pair }, 'Set two side by side')),
  );
  return { element };
}
