unit_tests += {'confirm': files('bounds_test.cpp')}
