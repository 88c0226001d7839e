'use strict';

// Default `explore` of programs that were not written for the benchmark, beside one plain run of each.

const path = require('node:path');
const { filesIn, program } = require('../inputs.js');
const { loopsim, median, node, time } = require('../measure.js');
const { atMost, duration } = require('../table.js');

/** Any verdict will do, but not a refusal. */
const verdicts = [0, 1, 3];
const anyCode = Array.from({ length: 256 }, (_, code) => code);

/** @type {(work: string, files: string[], most?: number) => import('../table.js').Line[]} */
function exploreEach(work, files, most) {
  const runs = files.length > 1 ? 1 : 3;
  const all = files.map((file) => ({
    file,
    theirs: time(node(file), { runs, codes: anyCode }).seconds,
    ...time(loopsim('explore', file), { runs, codes: verdicts }),
  }));
  const ratio = median(all.map(({ seconds, theirs }) => seconds / theirs));
  const slowest = all.reduce((worst, each) => (each.seconds > worst.seconds ? each : worst));
  const cut = all.filter(({ code }) => code === 3).length;
  const notes = [
    ...(files.length > 1 ? [`slowest ${duration(slowest.seconds)}, \`${path.basename(slowest.file)}\``] : []),
    ...(cut > 0 ? [`${cut} inconclusive`] : []),
  ];
  return [
    {
      work: `\`explore\` of ${work}${files.length > 1 ? `, median of ${files.length}` : ''}`,
      ours: [duration(median(all.map(({ seconds }) => seconds))), ...notes].join('; '),
      peer: `\`node\`: ${duration(median(all.map(({ theirs }) => theirs)))}`,
      ...(most ? atMost(ratio, most) : { ratio }),
    },
  ];
}

/** @type {(folders: string) => string[]} */
const conformance = (folders) => filesIn('tests/conformance', new RegExp(`^${folders}/[^/]+\\.[cm]?js$`));

/** @type {import('../table.js').Rows} */
module.exports = {
  conformance: () => {
    const sample = conformance('(?!packages|races)\\w+').filter((_, index) => index % 4 === 0);
    return exploreEach('every fourth conformance program', sample, 5);
  },
  races: () => exploreEach('the `races` programs', conformance('races')),
  packages: () => exploreEach('the `packages` programs', conformance('packages')),
  http: () => exploreEach('an http test', [program('http.js')]),
};
