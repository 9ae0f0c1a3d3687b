pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
flywheel_layer(formats USES level vfs LIBRARIES PkgConfig::STB)

# Only Assimp's headers are built against. The library is loaded with the first model.
pkg_check_modules(ASSIMP REQUIRED assimp>=5.2)
target_include_directories(flywheel_formats SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
find_library(ASSIMP_FILE assimp HINTS ${ASSIMP_LIBRARY_DIRS} REQUIRED)
file(REAL_PATH ${ASSIMP_FILE} assimp_file)
string(REGEX MATCH "libassimp\\.so\\.[0-9]+" assimp_name ${assimp_file})
target_compile_definitions(flywheel_formats PRIVATE FW_ASSIMP_LIBRARY="${assimp_name}")
if(FLYWHEEL_SANITIZE)
  # LeakSanitizer can crash on the thread-local storage of a library that was loaded later.
  target_link_libraries(flywheel_formats PRIVATE -Wl,--push-state,--no-as-needed,${ASSIMP_FILE},--pop-state)
endif()
