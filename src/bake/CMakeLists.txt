flywheel_layer(bake USES collide formats)

# Only this file may use AVX2, and it runs only on a processor that has it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set_source_files_properties(rays_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
