cmake_minimum_required(VERSION 3.22)
project(mygame C)

set(FLYWHEEL_GIT "" CACHE STRING "A git URL to fetch the engine from, instead of using an installed one")
set(FLYWHEEL_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
set(FLYWHEEL_SOURCE "" CACHE PATH "A checkout to build the engine from, instead of using an installed one")

if(FLYWHEEL_SOURCE)
  add_subdirectory(${FLYWHEEL_SOURCE} flywheel)
elseif(FLYWHEEL_GIT)
  include(FetchContent)
  FetchContent_Declare(flywheel GIT_REPOSITORY ${FLYWHEEL_GIT} GIT_TAG ${FLYWHEEL_GIT_TAG})
  FetchContent_MakeAvailable(flywheel)
else()
  find_package(flywheel 0.1 REQUIRED)
endif()

add_compile_options(-Wall -Wextra)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The game is compiled once: every file in src/ but main.c.
file(GLOB sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(game STATIC ${sources})
target_include_directories(game PUBLIC src)
target_link_libraries(game PUBLIC flywheel::headers)

# What a program links makes it a dedicated server, or a client with a window.
function(add_program role name)
  add_executable(${role} src/main.c)
  target_link_libraries(${role} PRIVATE game flywheel::${role})
  set_target_properties(${role} PROPERTIES OUTPUT_NAME ${name})
  install(TARGETS ${role} DESTINATION bin)
endfunction()

add_program(server mygame-server)
if(TARGET flywheel::client) # A machine without graphics libraries has none
  add_program(client mygame)
endif()

# With these beside them, the programs run from any folder.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(name flywheel.project settings.cfg content)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} SYMBOLIC)
endforeach()

# `cmake --install build --prefix FOLDER` makes a folder to give to players.
install(FILES flywheel.project settings.cfg DESTINATION bin)
install(DIRECTORY content DESTINATION bin)
install(DIRECTORY ${FLYWHEEL_CONTENT_DIR}/ DESTINATION share/flywheel REGEX "/(flywheel/template|content/tools)$" EXCLUDE)

enable_testing()
add_executable(game_test tests/game_test.c)
target_link_libraries(game_test PRIVATE game flywheel::server)
add_test(NAME game COMMAND game_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
