# A sanitizer's runtime adds shared libraries. The other tests in this directory need artifacts that .ci/run builds.
if get_option('b_sanitize') == 'none'
  test(
    'linkage',
    with_node,
    args: ['--test-reporter=tap', files('linkage.test.js'), injector],
    suite: 'release',
    kwargs: node_test,
  )
endif
