flywheel_tests(test_play arena flywheel_bake)

find_program(PYTHON python3)
if(PYTHON)
  foreach(map start arena course)
    add_test(NAME arena/${map}_map_is_what_its_script_makes
      COMMAND ${PYTHON} -B ${FLYWHEEL_CONTENT_DIR}/tools/make_${map}_map.py --check)
  endforeach()
endif()
