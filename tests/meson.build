subdir('generator')
subdir('unit')

# What every test in JavaScript passes to test().
with_node = find_program('with-node')
node_test = {
  'env': {'LOOPSIM': loopsim.full_path()},
  'depends': loopsim,
  'workdir': meson.project_source_root(),
  'timeout': 1800,
}

subdir('e2e')
subdir('conformance')
subdir('differential')
subdir('fuzz')
subdir('viewer')
subdir('test-files')
subdir('release')
