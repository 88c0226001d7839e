foreach name : ['commands', 'races', 'runners']
  test(
    'test-files-' + name,
    with_node,
    args: ['--test-reporter=tap', files(name + '.test.js')],
    suite: 'test-files',
    kwargs: node_test,
  )
endforeach
