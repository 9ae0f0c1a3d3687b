flywheel_tests(test_play)

flywheel_plugin(witness samples/witness.c)
flywheel_plugin(future samples/witness.c)
target_compile_definitions(plugin_future PRIVATE VERSION=1000)
add_dependencies(plugins_plugins_test plugin_witness plugin_future plugin_votemap)
target_compile_definitions(plugins_plugins_test PRIVATE
  WITNESS="$<TARGET_FILE:plugin_witness>" FUTURE="$<TARGET_FILE:plugin_future>" VOTEMAP="$<TARGET_FILE:plugin_votemap>")
