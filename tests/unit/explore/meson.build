unit_tests += {'explore': files('limits_test.cpp', 'litmus_test.cpp', 'properties_test.cpp')}
