flywheel_layer(fleet USES formats)

# Only these libraries' headers are built against. Each is loaded when its feature is turned on.
function(load_when_needed prefix name least_version)
  pkg_check_modules(${prefix} REQUIRED lib${name}>=${least_version})
  target_include_directories(flywheel_fleet SYSTEM PRIVATE ${${prefix}_INCLUDE_DIRS})
  find_library(${prefix}_FILE ${name} HINTS ${${prefix}_LIBRARY_DIRS} REQUIRED)
  file(REAL_PATH ${${prefix}_FILE} file)
  string(REGEX MATCH "lib${name}[-a-z]*\\.so\\.[0-9]+" file_name ${file})
  target_compile_definitions(flywheel_fleet PRIVATE FW_${prefix}_LIBRARY="${file_name}")
  if(FLYWHEEL_SANITIZE)
    # LeakSanitizer can crash on the thread-local storage of a library that was loaded later.
    target_link_libraries(flywheel_fleet PRIVATE -Wl,--push-state,--no-as-needed,${${prefix}_FILE},--pop-state)
  endif()
endfunction()

load_when_needed(MICROHTTPD microhttpd 0.9.71)
load_when_needed(CURL curl 7.66)
