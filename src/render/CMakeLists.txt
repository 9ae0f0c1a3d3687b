pkg_check_modules(RENDER_LIBRARIES REQUIRED IMPORTED_TARGET epoxy cglm)
flywheel_layer(render USES base console vfs level stream formats LIBRARIES PkgConfig::RENDER_LIBRARIES)
