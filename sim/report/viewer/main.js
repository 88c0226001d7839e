// Reads the report from the page, and shows the view that the address names.

import { Choices } from 'viewer/choices.js';
import { icon } from 'viewer/controls.js';
import { fill, h } from 'viewer/dom.js';
import { formatVersion, visible } from 'viewer/format.js';
import { header } from 'viewer/header.js';
import { endingNotice, notice } from 'viewer/notices.js';
import { delayText, exitBadge, shareText } from 'viewer/outcome_card.js';
import { overview } from 'viewer/overview.js';
import { href, routeValue } from 'viewer/route.js';
import { Run } from 'viewer/run.js';
import { sideBySide } from 'viewer/side_by_side.js';
import { stepper } from 'viewer/stepper.js';
import { versionTable } from 'viewer/versions.js';

/** @import { Child } from 'viewer/dom.js' */

/** Parses an element's JSON, and frees its text. @param {string} id */
function take(id) {
  const element = document.getElementById(id);
  element?.remove();
  return JSON.parse(element?.textContent ?? '');
}

/** @param {Heading} heading */
const noteOf = ({ note }) => note && h('p', 'aside note', visible(note));

/**
 * @param {Loaded & {kind: 'trace'}} trace
 * @param {Extras} extras
 */
function traceViews(trace, extras) {
  const run = new Run(trace, trace.profile);
  return () => stepper(run, trace.input, extras, noteOf(trace), endingNotice(trace, extras.rest));
}

/**
 * @param {Exclude<Loaded, {kind: 'trace'}>} report
 * @param {Extras} extras
 */
function explorationViews(report, extras) {
  const versions = report.kind === 'comparison' ? report.versions : [report];
  const choices = new Choices(versions);
  const home = report.kind === 'comparison' ? 'All versions' : 'All outcomes';
  /** @param {Child[]} more */
  const trail = (...more) => h('nav', 'trail', h('a', { class: 'button', href: '#' }, icon('back'), home), ...more);

  return () => {
    const [chosen, left, right] = ['outcome', 'left', 'right'].map((name) => choices.find(routeValue(name)));
    if (chosen?.outcome.trace) {
      const { outcome, version } = chosen;
      const picker = choices.picker('Outcome', chosen, (id) => href({ outcome: id }));
      const facts = h('span', 'aside wide-only', `${shareText(outcome)} · ${delayText(outcome)}`);
      const run = new Run(chosen.outcome.trace, version.profile);
      return stepper(run, report.input, extras, trail(picker, exitBadge(outcome.exit_code), facts));
    }
    if (left && right) return sideBySide([left, right], choices, trail());
    if (report.kind === 'exploration') return overview(report, choices, noteOf(report));
    const version = versions.find(({ profile }) => formatVersion(profile) === routeValue('node'));
    if (version) return overview(version, choices, trail(h('strong', '', `Node ${formatVersion(version.profile)}`)));
    return versionTable(report, choices, noteOf(report));
  };
}

/** @param {HTMLElement} app */
function start(app) {
  /** @type {Loaded} */
  const report = take('report');
  const extras = take('extras');
  const viewOfAddress = report.kind === 'trace' ? traceViews(report, extras) : explorationViews(report, extras);
  let view = viewOfAddress();
  fill(app, header(report), view.element);
  view.open?.();

  addEventListener('hashchange', () => {
    const picker = document.activeElement?.getAttribute('data-keeps-focus');
    const old = view;
    old.close?.();
    view = viewOfAddress();
    old.element.replaceWith(view.element);
    scrollTo(0, 0);
    view.open?.();
    view.element.tabIndex = -1;
    const focus = view.element.querySelector(`[data-keeps-focus="${picker}"]`);
    (focus instanceof HTMLElement ? focus : view.element).focus({ preventScroll: true });
  });
}

const app = /** @type {HTMLElement} */ (document.getElementById('app'));
try {
  start(app);
} catch (error) {
  fill(app, notice('This report cannot be shown.', `The file may be incomplete, or this browser too old: ${error}`));
  throw error;
}
