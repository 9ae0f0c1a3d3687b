# These are quick. `make kit` runs the rest, which builds packages and games: see the script `run`.
set(template ${PROJECT_SOURCE_DIR}/games/template)
file(GLOB sources CONFIGURE_DEPENDS ${template}/src/*.c)
add_library(template_game STATIC ${sources})
flywheel_own_code(template_game)
target_include_directories(template_game PUBLIC ${template}/src)
target_link_libraries(template_game PUBLIC flywheel::headers)

add_executable(template_test ${template}/tests/game_test.c)
flywheel_own_code(template_test)
target_link_libraries(template_test PRIVATE template_game flywheel::server)
set_target_properties(template_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_test(NAME kit/template COMMAND template_test WORKING_DIRECTORY ${template})

foreach(name manuals new-game)
  add_test(NAME kit/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${PROJECT_BINARY_DIR})
endforeach()
