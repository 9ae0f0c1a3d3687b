cmake_minimum_required(VERSION 3.22)
project(flywheel VERSION 0.1.0 LANGUAGES C CXX)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Inside a game's project, a machine without the client's libraries builds the server alone.
set(client_by_default ON)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT DEFINED FLYWHEEL_CLIENT)
  pkg_check_modules(FLYWHEEL_DEVICES QUIET sdl2 epoxy cglm imgui openal sndfile)
  if(NOT FLYWHEEL_DEVICES_FOUND)
    set(client_by_default OFF)
    message(NOTICE "Flywheel: there is no flywheel::client, as the libraries of a window and of sound are not all "
      "installed. Once they are, configure with -DFLYWHEEL_CLIENT=ON.")
  endif()
endif()

option(FLYWHEEL_CLIENT "Build the windowed client, which needs SDL2, OpenGL and Dear ImGui" ${client_by_default})
option(FLYWHEEL_PROGRAMS "Build flywheel, flywheel-server and flywheel-bake" ${PROJECT_IS_TOP_LEVEL})
option(FLYWHEEL_TESTS "Build the tests and benchmarks, and the programs" ${PROJECT_IS_TOP_LEVEL})
option(FLYWHEEL_WERROR "Treat compiler warnings as errors" OFF)
set(FLYWHEEL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
# The engine is fast even in a game's project that names no build type.
add_compile_options($<$<CONFIG:>:-O2>)
add_compile_definitions($<$<CONFIG:>:NDEBUG>)
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_STANDARD 17)

set(FLYWHEEL_CONTENT_DIR ${PROJECT_SOURCE_DIR}/content CACHE INTERNAL "The built-in content")

include(cmake/layers.cmake)

set(layers base console vfs level effects stream collide formats hud bake models move entity script net replica sim props server client fleet engine classes)
if(FLYWHEEL_CLIENT)
  list(APPEND layers render audio ui host)
endif()
foreach(folder IN LISTS layers ITEMS launch)
  add_subdirectory(src/${folder} EXCLUDE_FROM_ALL) # Each is built for what links it
endforeach()

if(FLYWHEEL_PROGRAMS OR FLYWHEEL_TESTS)
  add_subdirectory(games/arena)
  add_subdirectory(apps)
  add_subdirectory(plugins)
  if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(packaging)
  endif()
endif()

if(FLYWHEEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(fuzz)
endif()
