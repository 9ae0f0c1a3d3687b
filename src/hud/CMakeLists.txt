pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
flywheel_layer(hud USES console formats LIBRARIES PkgConfig::STB)
