# The targets are ordinary code, which tests/fuzz replays. Only flywheel-fuzz needs libFuzzer.
file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
add_library(fuzz_targets STATIC fence.c harness.c rig.c ${targets})
flywheel_own_code(fuzz_targets)
target_include_directories(fuzz_targets PUBLIC .)
target_link_libraries(fuzz_targets PUBLIC
  formats_test_helpers models_test_helpers vfs_test_helpers flywheel_launch arena)
foreach(call IN ITEMS socket getaddrinfo dlopen open mkdir)
  target_link_options(fuzz_targets INTERFACE -Wl,--wrap=${call})
endforeach()

if(FLYWHEEL_SANITIZE MATCHES "fuzzer")
  # The system's stb_image is not instrumented, so the fuzzer has its own copy of it.
  set(stb ${CMAKE_CURRENT_BINARY_DIR}/stb_image.c)
  file(CONFIGURE OUTPUT ${stb} CONTENT "#define STB_IMAGE_IMPLEMENTATION\n#include <stb/stb_image.h>\n")
  set_source_files_properties(${stb} PROPERTIES COMPILE_OPTIONS "-w;-fno-sanitize=undefined")

  add_executable(flywheel-fuzz main.c ${stb})
  flywheel_own_code(flywheel-fuzz)
  target_link_libraries(flywheel-fuzz PRIVATE fuzz_targets)
  target_link_options(flywheel-fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_main OBJECT main.c) # So that it is compiled and linted with the rest
  flywheel_own_code(fuzz_main)
  target_link_libraries(fuzz_main PRIVATE fuzz_targets)
endif()
