# Puts files into the binary. This defines `EmbeddedFiles some_files()` (base/embedded.hpp), which its user declares:
#   sim_sources += custom_target(
#     input: files('a.js', 'b.css'),
#     output: 'some_files.cpp',
#     command: [embed, '@OUTPUT@', 'some_files', '@INPUT@'],
#   )
embed = executable('embed', 'embed.cpp', native: true, override_options: ['optimization=0'])
