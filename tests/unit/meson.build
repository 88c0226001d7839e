compiler.has_header('doctest/doctest.h', required: true)
# doctest 2.4.9 uses __COUNTER__ and <ciso646>. The .clang-tidy in this directory has the same flags.
doctest_arguments = compiler.get_id() == 'clang' ? ['-Wno-c2y-extensions', '-Wno-#warnings'] : []
doctest_main = static_library(
  'doctest_main',
  'main.cpp',
  cpp_args: doctest_arguments,
  override_options: ['optimization=0'],
)

# Each folder tests the layer of the same name, and adds its entry: the program's name and its sources.
unit_tests = {}
subdir('timing')
subdir('files')
subdir('network')
subdir('loop')
subdir('scenario')
subdir('host')
subdir('explore')
subdir('report')
subdir('confirm')

foreach name, sources : unit_tests
  test(
    name,
    executable(
      name + '_test',
      sources,
      cpp_args: doctest_arguments,
      dependencies: [sim, generator],
      link_with: doctest_main,
      override_options: ['optimization=0'],
      build_by_default: false,
    ),
    workdir: meson.project_source_root(),
    timeout: 600,
  )
endforeach
