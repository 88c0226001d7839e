# Users have no compiler, so the library that steers real Node travels inside the binary.
injector = shared_module(
  'injector',
  files('injector/clock.cpp', 'injector/gates.cpp', 'injector/hooks.cpp', 'injector/waypoints.cpp'),
  kwargs: preloaded_library,
)

sim_sources += custom_target(
  input: [injector, files('injector/preload.js')],
  output: 'injector_files.cpp',
  command: [embed, '@OUTPUT@', 'injector_files', '@INPUT@'],
)

sim_sources += files(
  'bounds.cpp',
  'confirm.cpp',
  'confirm_json.cpp',
  'confirm_text.cpp',
  'course.cpp',
  'plan.cpp',
  'private_view.cpp',
  'process.cpp',
  'real_node.cpp',
  'routes.cpp',
  'surprises.cpp',
  'verdict.cpp',
  'workspace.cpp',
  'write_filter.cpp',
)
