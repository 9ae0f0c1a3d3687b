# What every user of the public headers needs. Fused multiply-adds would make results depend on the compiler.
add_library(flywheel_headers INTERFACE)
add_library(flywheel::headers ALIAS flywheel_headers)
target_compile_features(flywheel_headers INTERFACE c_std_17)
target_include_directories(flywheel_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(flywheel_headers INTERFACE -ffp-contract=off)
if(FLYWHEEL_SANITIZE)
  target_compile_options(flywheel_headers INTERFACE
    -fsanitize=${FLYWHEEL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(flywheel_headers INTERFACE -fsanitize=${FLYWHEEL_SANITIZE})
endif()

# The settings of Flywheel's own code, which a game does not inherit.
function(flywheel_own_code target)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -fno-math-errno -Wall -Wextra -Wconversion -Wshadow -Wvla
    $<$<BOOL:${FLYWHEEL_WERROR}>:-Werror>)
endfunction()

# flywheel_layer(NAME [USES layer...] [LIBRARIES library...]) makes the target flywheel_NAME from the current folder.
# Its headers are reached as "NAME/file.h" through a link that only its users have on their include path, so including
# a layer that is not used, directly or through another, fails to compile.
function(flywheel_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
  add_library(flywheel_${name} STATIC ${sources})
  flywheel_own_code(flywheel_${name})

  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  target_include_directories(flywheel_${name} PUBLIC ${root})

  list(TRANSFORM layer_USES PREPEND flywheel_)
  target_link_libraries(flywheel_${name} PUBLIC flywheel_headers ${layer_USES} PRIVATE ${layer_LIBRARIES})

  # What an installed copy of the layer has to be linked with.
  foreach(library IN LISTS layer_LIBRARIES)
    if(library MATCHES "^PkgConfig::(.*)")
      set(flags ${${CMAKE_MATCH_1}_LDFLAGS})
    elseif(library STREQUAL "Threads::Threads")
      set(flags -pthread)
    elseif(library MATCHES "^flywheel_" OR library IN_LIST CMAKE_C_IMPLICIT_LINK_LIBRARIES)
      continue()
    else()
      set(flags -l${library})
    endif()
    set_property(TARGET flywheel_${name} APPEND PROPERTY FLYWHEEL_LINK_FLAGS ${flags})
  endforeach()
endfunction()
