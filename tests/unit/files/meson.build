unit_tests += {
  'files': files('bytes_test.cpp', 'chain_test.cpp', 'disk_test.cpp', 'footprint_test.cpp', 'linux_test.cpp'),
}
