find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(unit_tests support.cpp precise_reference.cpp ${sources})
target_include_directories(unit_tests PRIVATE .)
target_compile_options(unit_tests PRIVATE $<$<CONFIG:Release>:-O0>)
target_link_libraries(unit_tests PRIVATE viewer_logic Boost::headers GTest::gmock rapidcheck)
# The tests of configs and of the window are built again after most edits, so they stand apart.
file(GLOB often config/*.cpp store/*.cpp viewer/*.cpp support.cpp)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP rest)
set_source_files_properties(${often} PROPERTIES UNITY_GROUP often)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD_MODE GROUP)
add_test(NAME unit_tests COMMAND unit_tests)

add_executable(thread_tests EXCLUDE_FROM_ALL support.cpp sweep/threads_test.cpp)
target_include_directories(thread_tests PRIVATE .)
target_link_libraries(thread_tests PRIVATE dpchaos_detail GTest::gmock rapidcheck)

# Each block of C++ in the tutorial begins with the name of its file.
set(tutorial ${PROJECT_SOURCE_DIR}/docs/architecture.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tutorial})
file(READ ${tutorial} page)
foreach(name reach.hpp reach.cpp reach_kernel.cpp)
  string(REGEX MATCH "// lib/measures/${name}\n[^`]*" code "${page}")
  file(CONFIGURE OUTPUT tutorial/measures/${name} CONTENT "${code}" @ONLY)
endforeach()
target_include_directories(unit_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tutorial)

add_library(odd_file_system MODULE odd_file_system.cpp)

foreach(reader config formula table checkpoint)
  add_executable(fuzz_${reader} EXCLUDE_FROM_ALL fuzz/${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE dpchaos_detail)
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
endforeach()

set_source_files_properties(precise_reference.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "-O2;-fno-sanitize=all")
