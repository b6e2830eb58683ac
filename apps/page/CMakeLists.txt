# The engine of the browser's page. It is a project of its own, because it needs Emscripten and no
# HDF5. scripts/page builds it twice: with fused multiply-adds, and for browsers that lack them.
cmake_minimum_required(VERSION 3.25)
project(dpchaos_page LANGUAGES CXX)

option(FUSED "Use WebAssembly's relaxed multiply-add" ON)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-fwasm-exceptions -msimd128 -ffp-contract=off -fno-math-errno)
add_compile_definitions(NDEBUG FMT_HEADER_ONLY DPCHAOS_HAS_WASM)
add_compile_definitions(_LIBCPP_ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION)  # For Boost before 1.81.
if(FUSED)
  add_compile_options(-mrelaxed-simd -O2)
else()
  add_compile_options(-Os -Dflatten=hot)  # Both builds must fit in one small file.
endif()

# HEADERS has links to the libraries that are only headers.
set(HIGHWAY_INCLUDE_DIR ${HEADERS})
include_directories(${root}/lib ${root}/lib/include ${root}/apps)
include_directories(SYSTEM ${HEADERS} ${YAML_CPP}/include)
add_library(Boost::headers INTERFACE IMPORTED)
function(dpchaos_plain_code target optimisation)
  target_compile_options(${target} PRIVATE -Os)
endfunction()

include(${root}/cmake/Embed.cmake)
include(${root}/cmake/Kernels.cmake)
include(${root}/apps/viewer/Sources.cmake)
add_executable(engine bindings.cpp serial_engine.cpp workers.cpp ${viewer_logic} ${viewer_drawing})
dpchaos_embed(engine font_files ${viewer_font})

file(GLOB steppers CONFIGURE_DEPENDS ${root}/lib/steppers/*.cpp)
file(GLOB kernels CONFIGURE_DEPENDS ${root}/lib/measures/*_kernel.cpp)
set_source_files_properties(${kernels} PROPERTIES UNITY_GROUP measures)
dpchaos_add_kernels(engine ${kernels} ${steppers})

function(add_unit name optimisation)
  list(TRANSFORM ARGN PREPEND ${root}/lib/)
  file(GLOB members CONFIGURE_DEPENDS ${ARGN})
  list(FILTER members EXCLUDE REGEX "(_kernel|/engine)[.]cpp$")
  add_library(${name} OBJECT ${members})
  target_compile_options(${name} PRIVATE ${optimisation})
  target_link_libraries(engine PRIVATE ${name})
endfunction()
add_unit(sweep -Os kernel/*.cpp sweep/*.cpp)
add_unit(measures -Oz shooting/*.cpp measures/*.cpp)
add_unit(text -Oz text/*.cpp config/table_file.cpp)
add_unit(rules -Oz config/check_*.cpp config/make_run.cpp config/doubt_*.cpp)
add_unit(config -Oz config/read_*.cpp config/config.cpp config/declarations.cpp config/field.cpp config/keys.cpp
         config/overrides.cpp config/resolved.cpp config/yaml_tree.cpp)
add_unit(report -Os report/color*.cpp report/describe.cpp report/history_frames.cpp api/pendulum.cpp)
file(GLOB yaml ${YAML_CPP}/src/*.cpp)
add_library(yaml OBJECT ${yaml})
target_compile_options(yaml PRIVATE -Oz -w)
set_target_properties(yaml PROPERTIES UNITY_BUILD OFF)

# Above -O1, Emscripten gives conda-forge's wasm-opt flags that it does not know, so it is called here.
target_link_libraries(engine PRIVATE yaml embind)
target_link_options(engine PRIVATE -O1 -Wl,--strip-all -fwasm-exceptions -sMODULARIZE -sEXPORT_NAME=startEngine
  -sENVIRONMENT=web,worker -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=2MB -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0)
set(features simd relaxed-simd exception-handling bulk-memory sign-ext nontrapping-float-to-int multivalue reference-types)
list(TRANSFORM features PREPEND --enable-)
add_custom_command(TARGET engine POST_BUILD COMMAND wasm-opt -O2 ${features} engine.wasm -o engine.wasm)
