# What keeps the build short.

option(CMAKE_UNITY_BUILD "Compile each target as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With these settings, build folders share their results, also those with a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_DEPEND=1 CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

# For any target outside the kernels. They alone gain from -O3, and the rest shares one precompiled
# header.
function(dpchaos_plain_code target optimisation)
  target_link_libraries(${target} PRIVATE dpchaos_headers)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${optimisation}>)
  # In a unit, GCC takes each source for a header, and warns of the local types in its coroutines.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  if(NOT TARGET precompiled)
    file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
    add_library(precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
    target_precompile_headers(precompiled PRIVATE <fmt/format.h> <fmt/ranges.h> <algorithm> <chrono>
      <filesystem> <fstream> <future> <map> <set> <sstream> <thread> <unordered_set> <variant>)
    target_link_libraries(precompiled PRIVATE dpchaos_headers)
  endif()
  target_precompile_headers(${target} REUSE_FROM precompiled)
endfunction()
