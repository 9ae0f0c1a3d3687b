flywheel_layer(launch USES engine)
# Only its header: the library is loaded when there is a terminal.
pkg_check_modules(EDIT REQUIRED libedit)
find_library(EDIT_FILE edit HINTS ${EDIT_LIBRARY_DIRS} REQUIRED)
target_include_directories(flywheel_launch SYSTEM PRIVATE ${EDIT_INCLUDEDIR})

# A game links flywheel::client or flywheel::server. Each gives it the public headers alone, and its own fw_launch().
function(flywheel_front name)
  add_library(flywheel_${name}_front STATIC fronts/${name}.c)
  flywheel_own_code(flywheel_${name}_front)
  target_link_libraries(flywheel_${name}_front PUBLIC flywheel_headers PRIVATE flywheel_launch ${ARGN})
  add_library(flywheel::${name} ALIAS flywheel_${name}_front)
endfunction()

flywheel_front(server)
if(FLYWHEEL_CLIENT)
  flywheel_front(client flywheel_host)
endif()
