# Chromium is heavy, so these run one at a time.
foreach name : ['exploration', 'model', 'scale', 'stepper', 'text']
  test(
    'viewer-' + name,
    with_node,
    args: ['--test-reporter=tap', files(name + '.test.js')],
    suite: 'viewer',
    is_parallel: false,
    kwargs: node_test,
  )
endforeach
