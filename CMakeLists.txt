cmake_minimum_required(VERSION 3.25)
project(dpchaos VERSION 0.3.0 LANGUAGES C CXX
        DESCRIPTION "A toolkit for research on the double pendulum's chaos")

option(DPCHAOS_PYTHON "Build the Python module" OFF)
option(DPCHAOS_VIEWER "Build dpchaos view, if SDL2 is found" ON)
option(DPCHAOS_MPI "Build for mpirun, if MPI is found" ON)
option(DPCHAOS_TESTS "Build the unit tests" OFF)
option(DPCHAOS_BENCHMARK "Build the benchmark's programs" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-fPIC)  # Also for programs, which share a precompiled header with the library.
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Chaos turns one differing bit into another picture, so the compiler may not fuse or reorder
# arithmetic. These flags come after the user's, and overrule them.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno)
# No later flag undoes all of -Ofast, and linking with it changes the arithmetic of a whole process.
string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
foreach(kind C CXX EXE_LINKER SHARED_LINKER MODULE_LINKER)
  foreach(flags CMAKE_${kind}_FLAGS CMAKE_${kind}_FLAGS_${build_type})
    string(REPLACE -Ofast -O3 ${flags} "${${flags}}")
    string(REGEX REPLACE "-f(fast-math|unsafe-math-optimizations)" "" ${flags} "${${flags}}")
  endforeach()
endforeach()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-psabi)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 2.1 REQUIRED)
find_package(FastFloat REQUIRED)  # Not every standard library has from_chars for doubles.
find_package(fmt 9 REQUIRED)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C CXX HL)
if(HDF5_VERSION VERSION_EQUAL 1.12.0)
  message(FATAL_ERROR "HDF5 1.12.0 cannot turn its file locks off; use 1.10.7 or later, or 1.12.1")
endif()
find_path(LIBDEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(LIBDEFLATE_LIBRARY deflate REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)

include(cmake/Embed.cmake)
include(cmake/Speed.cmake)
add_subdirectory(lib)
if(DPCHAOS_PYTHON OR SKBUILD)
  add_subdirectory(analysis)  # Before the programs, so that its one long unit starts early.
endif()
add_subdirectory(apps)
if(DPCHAOS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/Install.cmake)
