sim_sources += files(
  'expectations.cpp',
  'fingerprint.cpp',
  'grammar.cpp',
  'interpreter.cpp',
  'json_text.cpp',
  'json_value.cpp',
  'microtasks.cpp',
  'origins.cpp',
  'parser.cpp',
  'process.cpp',
  'promises.cpp',
  'schema.cpp',
  'sockets.cpp',
  'step_names.cpp',
  'step_reader.cpp',
  'steps.cpp',
  'subject.cpp',
  'translate.cpp',
  'translate_helpers.cpp',
  'translate_steps.cpp',
  'wording.cpp',
)

sim_sources += custom_target(
  input: files('helpers.js'),
  output: 'translation_helpers.cpp',
  command: [embed, '@OUTPUT@', 'translation_helpers', '@INPUT@'],
)
