# Only these directories are recorded on Node 10 and 18.
old_loop_directories = ['articles', 'timers', 'immediates']

conformance_tests = {
  'all programs': [],
  'loop of Node 10': old_loop_directories + ['--node', '10'],
  'loop of Node 18': old_loop_directories + ['--node', '18'],
}

# It uses every core.
check = files('check.js')
foreach name, arguments : conformance_tests
  test(name, with_node, args: [check, arguments], suite: 'conformance', is_parallel: false, kwargs: node_test)
endforeach

# The reference for restoring a process in place. It must give the same outcomes, and so has the same exceptions.
test(
  'all programs, with a fork for each run',
  with_node,
  args: check,
  suite: 'reference',
  is_parallel: false,
  kwargs: node_test + {'env': node_test['env'] + {'LOOPSIM_FORK_EACH_RUN': '1'}},
)
