sim_sources += files(
  'causes.cpp',
  'comparison.cpp',
  'comparison_text.cpp',
  'cut_story.cpp',
  'explain.cpp',
  'explore_json.cpp',
  'explore_text.cpp',
  'findings.cpp',
  'history.cpp',
  'json_writer.cpp',
  'junit.cpp',
  'names.cpp',
  'outcome_text.cpp',
  'output_diff.cpp',
  'page.cpp',
  'race.cpp',
  'recorder.cpp',
  'run_report.cpp',
  'selection.cpp',
  'text.cpp',
  'trace_json.cpp',
  'trace_perfetto.cpp',
  'trace_table.cpp',
  'trace_text.cpp',
)

sim_sources += files('html.cpp', 'html_page.cpp')
subdir('viewer')
