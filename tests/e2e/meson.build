# Each name stands for NAME.test.js in this folder.
e2e_tests = [
  'builtins',
  'check',
  'commands',
  'compatibility',
  'completion',
  'confirm',
  'conformance-check',
  'containment',
  'examples',
  'faults',
  'files',
  'hosting',
  'input',
  'isolation',
  'jobs',
  'layers',
  'library',
  'limits',
  'manual',
  'network',
  'pool',
  'programs',
  'scenarios',
  'search',
  'suite',
  'usage',
  'versions',
]

foreach name : e2e_tests
  suite = name == 'manual' ? 'docs' : 'e2e'
  test(name, with_node, args: ['--test-reporter=tap', files(name + '.test.js')], suite: suite, kwargs: node_test)
endforeach
