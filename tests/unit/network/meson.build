unit_tests += {'network': files('order_test.cpp', 'ports_test.cpp', 'property_test.cpp', 'sockets_test.cpp')}
