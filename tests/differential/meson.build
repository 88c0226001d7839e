differential = executable(
  'differential',
  files('compare.cpp', 'main.cpp', 'shrink.cpp'),
  dependencies: [sim, generator],
  override_options: ['optimization=0'],
  build_by_default: false,
)

test(
  'batch',
  with_node,
  args: ['--test-reporter=tap', files('batch.test.js'), differential],
  suite: 'differential',
  kwargs: node_test,
)
test(
  'races',
  with_node,
  args: ['--test-reporter=tap', files('races.test.js')],
  suite: 'differential',
  kwargs: node_test,
)
