sim_sources += files(
  'concrete.cpp',
  'outline.cpp',
  'path.cpp',
  'schedule.cpp',
  'symbolic.cpp',
  'witness.cpp',
  'zone.cpp',
)
