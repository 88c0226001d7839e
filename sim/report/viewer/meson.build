# Style sheets apply in this order.
sim_sources += custom_target(
  input: files(
    'page.html',
  ),
  output: 'viewer_files.cpp',
  command: [embed, '@OUTPUT@', 'viewer_files', '@INPUT@'],
)
