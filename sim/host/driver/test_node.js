// The stand-in for the node:test module: it collects suites, tests and hooks. test_case.js runs them.
'use strict';

const guard = require('./guard.js');
const testFile = require('./test_file.js');
const { internals } = require('./node_compat.js');
const { TestCase, HOOKS, scope } = require('./test_case.js');
const { newMockTracker, refusing, customAssertions } = require('./test_context.js');

/** @type {InstanceType<typeof TestCase> | undefined} */
let root;
/** @type {any} */
let moduleExports;

function getRoot() {
  if (root !== undefined) return root;
  const top = (root = new TestCase(undefined, ['<root>'], { isSuite: true }));
  testFile.begin(
    (error) => {
      const origin = scope.getStore();
      if (origin?.hasEnded) testFile.fail(error, origin);
      else (origin?.isRunning ? origin : top.innermost()).abort(error);
    },
    () => top.innermost().abort(testFile.runnerError('the test never settled: nothing was left that could end it')),
  );
  return top;
}

const current = () => scope.getStore() ?? getRoot();

/**
 * Runs the selected test within its suites.
 * @param {InstanceType<typeof TestCase>} test
 * @returns {Promise<void>} Settles before the file's own `after` hooks, as the file may go on to add some.
 */
function runSelected(test) {
  const [top, outermost] = testFile.lineage(test);
  for (const each of testFile.lineage(test)) if (each.parent) each.parent.next = each;
  const ran = Promise.resolve().then(() => outermost.run());
  ran
    .then(() => top.runAfterHooks())
    .then(() => {
      if (test.isSkipped || test.isTodo) testFile.remark('it skips itself');
      testFile.finish();
    });
  return ran;
}

/**
 * @param {unknown[]} args
 * @param {object} marks
 */
function defineTest(args, marks) {
  const parent = current();
  if (!parent.isSuite) return parent.addSubtest(args, marks);
  const test = new TestCase(parent, args, marks);
  if (parent.isRunning) return parent.adopt(test);
  const ran = testFile.declare(test) ? runSelected(test) : undefined;
  return parent === root && ran ? ran : Promise.resolve();
}

/**
 * @param {unknown[]} args
 * @param {object} marks
 */
function defineSuite(args, marks) {
  const parent = current();
  const suite = new TestCase(parent, args, { ...marks, isSuite: true });
  if (testFile.lineage(parent).some((each) => !each.isSuite)) return parent.adopt(suite.build());
  // A suite that is skipped or broken has no tests to stand for it.
  const declare = () => void (testFile.declare(suite) && runSelected(suite));
  if (suite.isSkipped) declare();
  else suite.build(declare);
  return Promise.resolve();
}

/** @param {(args: unknown[], marks: object) => Promise<void>} define */
function withVariants(define) {
  /** @type {any} */
  const plain = (/** @type {unknown[]} */ ...args) => define(args, {});
  for (const mark of ['skip', 'todo', 'only', 'expectFailure']) {
    plain[mark] = (/** @type {unknown[]} */ ...args) => define(args, { [mark]: true });
  }
  return plain;
}

function makeExports() {
  getRoot();
  const test = withVariants(defineTest);
  const suite = withVariants(defineSuite);
  /** @type {unknown} */
  let mock;
  for (const kind of HOOKS) {
    test[kind] = (/** @type {Function} */ fn, /** @type {object} */ options) => current().addHook(kind, fn, options);
  }
  Object.defineProperty(test, 'mock', { enumerable: true, get: () => (mock ??= newMockTracker()) });
  return Object.assign(test, {
    test,
    it: test,
    suite,
    describe: suite,
    run: () => guard.refuse('run() of node:test'),
    getTestContext: () => scope.getStore()?.context,
    snapshot: refusing('snapshot', ['setDefaultSnapshotSerializers', 'setResolveSnapshotPath']),
    assert: {
      /** @type {(name: string, assertion: Function) => void} */
      register(name, assertion) {
        internals.validators.validateFunction(assertion, 'fn');
        customAssertions.set(name, assertion);
      },
    },
  });
}

module.exports = { getExports: () => (moduleExports ??= makeExports()) };
