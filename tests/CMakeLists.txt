find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(unit_tests support.cpp precise_reference.cpp ${sources})
target_include_directories(unit_tests PRIVATE .)
target_compile_options(unit_tests PRIVATE $<$<CONFIG:Release>:-O0>)
target_link_libraries(unit_tests PRIVATE dpchaos viewer_logic Boost::headers GTest::gmock rapidcheck)
add_test(NAME unit_tests COMMAND unit_tests)

add_library(odd_file_system MODULE odd_file_system.cpp)

foreach(reader config checkpoint)
  add_executable(fuzz_${reader} EXCLUDE_FROM_ALL fuzz/${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE dpchaos_detail)
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
endforeach()

set_source_files_properties(precise_reference.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "-O2;-fno-sanitize=all")
