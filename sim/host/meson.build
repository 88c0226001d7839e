sim_sources += files(
  'child.cpp',
  'file_wire.cpp',
  'history.cpp',
  'host.cpp',
  'hosted_run.cpp',
  'net_wire.cpp',
  'request.cpp',
  'session.cpp',
  'wire.cpp',
)

# The first is what `node` runs; it loads the others.
sim_sources += custom_target(
  input: files(
    'driver/boot.js',
    'driver/clock.js',
    'driver/compute.js',
    'driver/context.js',
    'driver/guard.js',
    'driver/internals.js',
    'driver/isolation.js',
    'driver/lifecycle.js',
    'driver/link.js',
    'driver/main.js',
    'driver/modules.js',
    'driver/places.js',
    'driver/pool.js',
    'driver/protocol.js',
    'driver/random.js',
    'driver/run.js',
    'driver/stdio.js',
    'driver/timers.js',
    'driver/tracing.js',
    'driver/wire.js',
  ),
  output: 'driver_files.cpp',
  command: [embed, '@OUTPUT@', 'driver_files', '@INPUT@'],
)
