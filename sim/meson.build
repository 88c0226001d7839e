# Includes point one way, from each layer to those listed before it.
sim_includes = include_directories('.')
sim_sources = []

# For the libraries that are loaded into `node`. They may need nothing but the C library.
preloaded_library = {
  'include_directories': sim_includes,
  'cpp_args': [
    '-fno-exceptions',
    '-fno-sanitize=all',
    '-ftls-model=initial-exec',
    '-U_FORTIFY_SOURCE',
    '-U_GLIBCXX_ASSERTIONS',
  ],
  'link_args': ['-s', '-Wl,-z,now'],
  'dependencies': dependency('dl'),
  'gnu_symbol_visibility': 'hidden',
  'override_options': ['b_sanitize=none', 'b_coverage=false', 'optimization=2'],
}

subdir('embed')
subdir('base')
subdir('timing')
subdir('io')
subdir('loop')
subdir('scenario')
subdir('host')
subdir('explore')
subdir('report')
subdir('confirm')

sim_library = static_library(
  'sim',
  sim_sources,
  include_directories: sim_includes,
  link_whole: loop_library,
  dependencies: threads,
)
sim = declare_dependency(link_with: sim_library, include_directories: sim_includes, dependencies: threads)

subdir('cli')
