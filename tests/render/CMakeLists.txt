if(TARGET flywheel_render)
  pkg_check_modules(RENDER_TEST_LIBRARIES REQUIRED IMPORTED_TARGET sdl2 epoxy)
  flywheel_tests(flywheel_render bench_palace PkgConfig::RENDER_TEST_LIBRARIES)
  # Under another name, Mesa's software rasteriser gets what a GPU does: whole programs, and no clearing of colours.
  # Mesa leaks a byte over that setting, so leaks are left to the plain run.
  foreach(name materials renderer)
    add_test(NAME render/${name}_test_as_on_a_gpu COMMAND render_${name}_test)
    set_tests_properties(render/${name}_test_as_on_a_gpu PROPERTIES TIMEOUT 600
      ENVIRONMENT "force_gl_renderer=GPU;ASAN_OPTIONS=detect_leaks=0")
  endforeach()
  # With this much memory in play, the leak checker can mistake Mesa's thread-local blocks and crash.
  set_tests_properties(render/streaming_test PROPERTIES ENVIRONMENT "ASAN_OPTIONS=intercept_tls_get_addr=0")
endif()
