pkg_check_modules(ARCHIVES REQUIRED IMPORTED_TARGET libzip libdeflate liblzma)
flywheel_layer(vfs USES base LIBRARIES PkgConfig::ARCHIVES)
