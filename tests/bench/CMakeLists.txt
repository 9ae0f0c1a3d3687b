flywheel_tests()
add_dependencies(bench_server_test flywheel-bench)
