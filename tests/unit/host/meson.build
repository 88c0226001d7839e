unit_tests += {
  'host': files('history_test.cpp', 'program_test.cpp', 'request_test.cpp'),
}
