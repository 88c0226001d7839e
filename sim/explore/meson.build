sim_sources += files('explore.cpp', 'run.cpp', 'sampling.cpp', 'search.cpp', 'sighting.cpp', 'walk.cpp')
