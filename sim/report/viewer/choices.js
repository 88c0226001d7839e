import { select } from 'viewer/controls.js';
import { formatVersion, linesOf, visible } from 'viewer/format.js';

const LONGEST_HINT = 48;

/** The length of the whole lines with which several texts all start. @param {string[]} texts */
function sharedStart([first, ...others]) {
  let length = others.length > 0 ? first.length : 0;
  for (const other of others) {
    let same = 0;
    while (same < length && other[same] === first[same]) same++;
    length = same;
  }
  return first.slice(0, length).lastIndexOf('\n') + 1;
}

/** The outcomes of all versions, under the names that links use: "2", or "24.2" where there are several versions. */
export class Choices {
  /** @param {Exploration[]} versions */
  constructor(versions) {
    const isComparison = versions.length > 1;
    /** @type {Choice[]} */
    this.all = versions.flatMap((version) =>
      version.outcomes.map((outcome, index) => ({
        id: isComparison ? `${formatVersion(version.profile)}.${index + 1}` : String(index + 1),
        title: isComparison ? `Node ${formatVersion(version.profile)}, outcome ${index + 1}` : `Outcome ${index + 1}`,
        version,
        outcome,
      })),
    );
    this.traced = this.all.filter(({ outcome }) => outcome.trace);
  }

  /** @param {Exploration} version */
  of(version) {
    return this.all.filter((choice) => choice.version === version);
  }

  /** The outcome of that name, if the page holds its trace. @param {string | undefined} id */
  find(id) {
    return this.traced.find((choice) => choice.id === id);
  }

  /**
   * What an outcome is best set beside: its version's nominal run, or failing that any other. @param {Choice} choice
   */
  partnerOf(choice) {
    const others = this.traced.filter((other) => other !== choice);
    const siblings = others.filter(({ version }) => version === choice.version);
    const differing = others.find(({ outcome }) => outcome.stdout !== choice.outcome.stdout);
    return siblings.find(({ outcome }) => outcome.nominal) ?? siblings[0] ?? differing ?? others.at(0);
  }

  /**
   * @param {string} label
   * @param {Choice} chosen
   * @param {(id: string) => string} linkTo
   */
  picker(label, chosen, linkTo) {
    const skipped = sharedStart(this.traced.map(({ outcome }) => outcome.stdout));
    /** @type {[string, string][]} */
    const options = this.traced.map(({ id, title, outcome }) => {
      const rest = visible(linesOf(outcome.stdout.slice(skipped, skipped + 2 * LONGEST_HINT)).join(', '), LONGEST_HINT);
      return [id, `${title}: ${skipped ? `… ${rest}` : rest || 'no output'}`];
    });
    const element = select(label, options, chosen.id, (id) => (location.hash = linkTo(id)));
    element.dataset.keepsFocus = label;
    return element;
  }
}
