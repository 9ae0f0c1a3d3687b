flywheel_tests()
add_dependencies(bench_server_test flywheel-bench)
add_dependencies(bench_soak_test flywheel-bench)
