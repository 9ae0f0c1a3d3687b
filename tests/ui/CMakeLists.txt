if(TARGET flywheel_ui)
  flywheel_tests(flywheel_ui test_play)
endif()
