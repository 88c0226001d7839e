'use strict';
// A reporter for node:test that prints a line of JSON, [name, result, isSuite], for each test and suite.

module.exports = async function* (events) {
  const names = [];
  for await (const { type, data } of events) {
    if (type === 'test:start') names.splice(data.nesting, Infinity, data.name);
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const result = data.skip || data.todo ? 'skipped' : type === 'test:pass' ? 'holds' : 'always_fails';
    const fullName = [...names.slice(0, data.nesting), data.name].join(' > ');
    yield `${JSON.stringify([fullName, result, data.details.type === 'suite'])}\n`;
  }
};
