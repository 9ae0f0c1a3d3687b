if(TARGET flywheel_host)
  pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)
  flywheel_tests(flywheel_host test_play bench_palace PkgConfig::SDL2)
endif()
