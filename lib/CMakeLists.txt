include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

set(stamp ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
add_custom_target(stamp BYPRODUCTS ${stamp} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${stamp}
          -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${PROJECT_SOURCE_DIR}/cmake/Stamp.cmake)

set_source_files_properties(${stamp} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The whole engine, for the project's own programs and tests. Its headers are not public.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
file(GLOB steppers CONFIGURE_DEPENDS steppers/*.cpp)
file(GLOB measure_kernels CONFIGURE_DEPENDS measures/*_kernel.cpp)
list(REMOVE_ITEM sources ${steppers} ${measure_kernels})
add_library(dpchaos_detail STATIC ${sources} ${stamp})

# A few units of like size compile fastest.
function(dpchaos_unit name)
  file(GLOB members ${ARGN})
  set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${name})
endfunction()
dpchaos_unit(engine kernel/*.cpp shooting/*.cpp measures/*.cpp sweep/*.cpp)
dpchaos_unit(measures ${measure_kernels})
dpchaos_unit(config text/*.cpp config/*.cpp)
dpchaos_unit(files store/*.cpp report/*.cpp api/*.cpp)
set_target_properties(dpchaos_detail PROPERTIES UNITY_BUILD_MODE GROUP)

# Only the kernels gain from -O3, and the rest compiles faster without it.
target_compile_options(dpchaos_detail PRIVATE $<$<CONFIG:Release>:-O2>)
# In a unit, GCC takes each source for a header, and warns of the local types in its coroutines.
target_compile_options(dpchaos_detail PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_include_directories(dpchaos_detail PUBLIC . include)
target_include_directories(dpchaos_detail SYSTEM PUBLIC ${LIBDEFLATE_INCLUDE_DIR})
target_link_libraries(dpchaos_detail PUBLIC fmt::fmt Threads::Threads ${LIBDEFLATE_LIBRARY} PRIVATE
  Boost::headers hdf5::hdf5_cpp hdf5::hdf5_hl hdf5::hdf5 OpenMP::OpenMP_CXX PNG::PNG ZLIB::ZLIB
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

dpchaos_add_kernels(dpchaos_detail ${measure_kernels} ${steppers})

# The public library is shared, so that its users need none of its dependencies' headers.
if(NOT SKBUILD)
  add_library(dpchaos SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(dpchaos::dpchaos ALIAS dpchaos)
  set_target_properties(dpchaos PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
  target_compile_features(dpchaos PUBLIC cxx_std_20)
  target_include_directories(dpchaos PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(dpchaos PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,dpchaos_detail>)
endif()
