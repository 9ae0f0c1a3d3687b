pkg_check_modules(OPENAL REQUIRED IMPORTED_TARGET openal)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
flywheel_layer(audio USES console vfs level LIBRARIES PkgConfig::OPENAL PkgConfig::SNDFILE)
