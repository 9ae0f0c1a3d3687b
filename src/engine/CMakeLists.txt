flywheel_layer(engine USES vfs formats fleet bake script server client LIBRARIES flywheel_classes)
set_source_files_properties(builtin_content.c PROPERTIES
  COMPILE_DEFINITIONS FW_SOURCE_CONTENT="${PROJECT_SOURCE_DIR}/content")
target_compile_definitions(flywheel_engine PUBLIC FW_VERSION="${PROJECT_VERSION}")
