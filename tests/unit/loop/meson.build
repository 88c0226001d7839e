unit_tests += {'loop': files('list_queue_test.cpp', 'pool_test.cpp')}
