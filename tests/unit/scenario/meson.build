unit_tests += {
  'scenario': files(
    'examples_test.cpp',
    'expectations_test.cpp',
    'interpreter_test.cpp',
    'json_text_test.cpp',
    'parser_test.cpp',
    'schema_test.cpp',
  ),
}
