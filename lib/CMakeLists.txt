include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

set(stamp ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
add_custom_target(stamp BYPRODUCTS ${stamp} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${stamp}
          -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${PROJECT_SOURCE_DIR}/cmake/Stamp.cmake)

file(GLOB steppers CONFIGURE_DEPENDS steppers/*.cpp)
file(GLOB measure_kernels CONFIGURE_DEPENDS measures/*_kernel.cpp)
set_source_files_properties(${measure_kernels} PROPERTIES UNITY_GROUP measures)

# What code needs that includes the engine's own headers, which are not public.
add_library(dpchaos_headers INTERFACE)
target_include_directories(dpchaos_headers INTERFACE . include)
target_include_directories(dpchaos_headers SYSTEM INTERFACE ${LIBDEFLATE_INCLUDE_DIR})
target_link_libraries(dpchaos_headers INTERFACE FastFloat::fast_float fmt::fmt Threads::Threads ${LIBDEFLATE_LIBRARY}
  Boost::headers hdf5::hdf5_cpp hdf5::hdf5_hl hdf5::hdf5 OpenMP::OpenMP_CXX PNG::PNG ZLIB::ZLIB
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

# The whole engine, for the project's own programs and tests.
add_library(dpchaos_detail STATIC ${stamp})
target_link_libraries(dpchaos_detail PUBLIC dpchaos_headers)
dpchaos_add_kernels(dpchaos_detail ${measure_kernels} ${steppers})

# Sources that are compiled as one. Large units build fastest, and small ones make an edit cheap.
# Each source goes to the first unit that names it.
set(taken ${measure_kernels})
function(dpchaos_unit name optimisation)
  file(GLOB members CONFIGURE_DEPENDS ${ARGN})
  list(REMOVE_ITEM members ${taken})
  set(taken ${taken} ${members} PARENT_SCOPE)
  add_library(lib_${name} OBJECT ${members})
  dpchaos_plain_code(lib_${name} ${optimisation})
  target_sources(dpchaos_detail PRIVATE $<TARGET_OBJECTS:lib_${name}>)
endfunction()
dpchaos_unit(isa -O1 kernel/isa.cpp)
target_compile_definitions(lib_isa PRIVATE ${isa_definitions})
dpchaos_unit(engine -O2 process/*.cpp kernel/*.cpp sweep/*.cpp store/chunk.cpp store/noise.cpp store/tile_record.cpp)
dpchaos_unit(measures -O2 shooting/*.cpp measures/*.cpp)
dpchaos_unit(text -O1 text/*.cpp config/table_file.cpp)
dpchaos_unit(rules -O1 config/check_*.cpp config/make_run.cpp config/doubt_*.cpp)
dpchaos_unit(config -O1 config/*.cpp)
dpchaos_unit(store -O1 store/*.cpp)
dpchaos_unit(report -O2 report/*.cpp)
dpchaos_unit(api -O1 api/*.cpp)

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
