generator = declare_dependency(
  link_with: static_library('generator', 'generator.cpp', include_directories: sim_includes, build_by_default: false),
  include_directories: include_directories('.'),
)
