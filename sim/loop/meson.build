# One unit, so that a turn of the loop compiles into one function. Vector moves would stall on members that have just
# been stored one by one, and splitting paths would turn the queue's conditional moves into branches.
loop_library = static_library(
  'loop',
  files('immediates.cpp', 'list_queue.cpp', 'loop.cpp', 'poll.cpp', 'system.cpp', 'timer_lists.cpp', 'timers.cpp'),
  include_directories: sim_includes,
  cpp_args: compiler.get_supported_arguments('-fno-tree-slp-vectorize', '-fno-split-paths'),
  override_options: ['unity=on', 'unity_size=20'],
)
