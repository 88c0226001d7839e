sim_sources += files('node_version.cpp')
