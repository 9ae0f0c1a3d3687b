flywheel_tests(fuzz_targets)
if(FLYWHEEL_SANITIZE)
  target_compile_definitions(fuzz_bombs_test PRIVATE SANITIZED)
endif()
if(IS_DIRECTORY /dev/shm) # They write thousands of small files
  set_tests_properties(fuzz/bombs_test fuzz/replay_test PROPERTIES ENVIRONMENT TMPDIR=/dev/shm)
endif()
