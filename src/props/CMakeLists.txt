pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet)
# A game whose project enables only C is linked by the C compiler, which does not add the C++ runtime.
flywheel_layer(props USES sim LIBRARIES PkgConfig::BULLET ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
if(FLYWHEEL_SANITIZE)
  target_link_options(flywheel_props INTERFACE $<$<LINK_LANG_AND_ID:C,Clang>:-fsanitize-link-c++-runtime>)
endif()
