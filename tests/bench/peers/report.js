'use strict';

/**
 * Prints how long `work` alone takes, as the peers in C++ do.
 * @param {() => number} work Returns a count of what it did.
 */
exports.report = (work) => {
  const [cpuBegan, began] = [process.cpuUsage(), performance.now()];
  const count = work();
  const wall = (performance.now() - began) / 1e3;
  const { user, system } = process.cpuUsage(cpuBegan);
  console.log(JSON.stringify({ count, wall, cpu: (user + system) / 1e6 }));
};
