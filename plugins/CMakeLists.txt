# flywheel_plugin(NAME SOURCE) makes NAME.so in the current build folder.
function(flywheel_plugin name source)
  add_library(plugin_${name} MODULE ${source})
  flywheel_own_code(plugin_${name})
  target_link_libraries(plugin_${name} PRIVATE flywheel_headers)
  set_target_properties(plugin_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
endfunction()

flywheel_plugin(votemap votemap.c)
add_dependencies(programs plugin_votemap)
