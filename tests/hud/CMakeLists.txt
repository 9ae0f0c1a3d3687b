pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
flywheel_tests(test_play PkgConfig::LIBZIP)
