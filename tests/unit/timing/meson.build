unit_tests += {'timing': files('clocks_test.cpp', 'schedule_test.cpp', 'zone_test.cpp')}
