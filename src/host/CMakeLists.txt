pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)
flywheel_layer(host USES engine render audio ui LIBRARIES PkgConfig::SDL2)
