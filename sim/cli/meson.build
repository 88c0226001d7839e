cli_sources = files(
  'check_command.cpp',
  'check_input.cpp',
  'check_paths.cpp',
  'check_report.cpp',
  'check_result.cpp',
  'check_tests.cpp',
  'check_versions.cpp',
  'command_table.cpp',
  'completion.cpp',
  'confirm_command.cpp',
  'expected_file.cpp',
  'explore_command.cpp',
  'explore_tests.cpp',
  'help.cpp',
  'input.cpp',
  'option_table.cpp',
  'options.cpp',
  'output_file.cpp',
  'parser.cpp',
  'print_command.cpp',
  'run_command.cpp',
  'share_out.cpp',
  'terminal.cpp',
  'test_list.cpp',
  'trace_steps.cpp',
  'values.cpp',
)

# The binary needs only the C library, so it can be copied anywhere, and it starts sooner.
program_options = dependency('boost', modules: 'program_options', static: true, required: false)
if not program_options.found()
  program_options = dependency('boost', modules: 'program_options')
endif
static_runtime = []
if get_option('b_sanitize') == 'none'
  static_runtime = compiler.get_supported_link_arguments('-static-libstdc++', '-static-libgcc')
endif
