flywheel_tests(test_play)
