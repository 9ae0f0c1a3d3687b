# Like any game, it sees the public headers alone. The program that links it chooses the client or the server.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(arena STATIC ${sources})
flywheel_own_code(arena)
target_include_directories(arena PUBLIC .)
target_link_libraries(arena PUBLIC flywheel_headers)
# A linker must meet the engine after the game, in whatever order a test names them.
target_link_libraries(arena INTERFACE $<LINK_ONLY:flywheel_engine>)
