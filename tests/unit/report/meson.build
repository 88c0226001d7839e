unit_tests += {
  'report': files(
    'explain_test.cpp',
    'explore_test.cpp',
    'findings_test.cpp',
    'hash_table_test.cpp',
    'output_diff_test.cpp',
    'support.cpp',
    'table_test.cpp',
    'text_test.cpp',
    'trace_test.cpp',
    'writers_test.cpp',
  ),
}
