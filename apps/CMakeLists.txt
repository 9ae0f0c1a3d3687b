add_custom_target(programs)

function(flywheel_program name front)
  add_executable(${name} main.c)
  flywheel_own_code(${name})
  target_link_libraries(${name} PRIVATE arena ${front})
  add_dependencies(programs ${name})
endfunction()

flywheel_program(flywheel-server flywheel::server)
add_executable(flywheel-bake bake.c)
flywheel_own_code(flywheel-bake)
target_link_libraries(flywheel-bake PRIVATE flywheel_engine)
add_dependencies(programs flywheel-bake)

if(FLYWHEEL_CLIENT)
  flywheel_program(flywheel flywheel::client)
endif()
