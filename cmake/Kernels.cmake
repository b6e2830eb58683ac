# Compiles the kernel sources once for each instruction set.
#
# Every copy instantiates the same inline functions, and a linker keeps just one of each: perhaps
# the AVX-512 one, which then crashes an older processor. So each copy is first linked into one
# object in which every symbol but its entry point is local.

set(DPCHAOS_ISAS "avx512;avx2;neon;wasm;scalar" CACHE STRING
    "Instruction sets to build, or native for just the best of this machine")

set(lanes_avx512 8)
set(lanes_avx2 4)
set(lanes_neon 2)
set(lanes_wasm 2)
set(lanes_scalar 1)
set(DPCHAOS_REGISTERS_avx512 2 CACHE STRING "Registers that are stepped together")
set(DPCHAOS_REGISTERS_avx2 2 CACHE STRING "Registers that are stepped together")
set(DPCHAOS_REGISTERS_neon 4 CACHE STRING "Registers that are stepped together")
set(DPCHAOS_REGISTERS_wasm 2 CACHE STRING "Registers that are stepped together")
set(DPCHAOS_REGISTERS_scalar 1)
set(flags_avx2 -mavx2 -mfma -mbmi -mbmi2 -mf16c)
set(flags_avx512 ${flags_avx2} -mavx512f -mavx512vl -mavx512dq -mavx512bw -mavx512cd)
# Under -march=native, Highway would otherwise pick the wider registers for this copy too.
list(APPEND flags_avx2 -mno-avx512f)
# Highway declares its NEON operations for this target. None that is used here needs the extension.
set(flags_neon -march=armv8-a+crypto)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
  # By default GCC copies a struct 16 bytes at a time, and a whole register that is then loaded
  # from those pieces stalls. That costs a third of the speed.
  list(APPEND flags_avx2 -mmove-max=256 -mstore-max=256)
  list(APPEND flags_avx512 -mmove-max=512 -mstore-max=512)
endif()

# The last three keep small structs of vectors in registers and interleave independent work, which
# gains a tenth. They change no bit.
set(gnu_flags -fno-gnu-unique -fno-tree-sink
    --param=sra-max-scalarization-size-Ospeed=2048 -fschedule-insns -fsched-pressure)

# Under the sanitizers, the kernels are optimised even if the rest is not. The checks that are left
# out keep every temporary of an inlined step in memory, and the build then takes ten times as long.
# The scalar copy of the same code keeps those of pointers.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*address")
  set(flags_scalar -O1 -fno-sanitize-address-use-after-scope)
  foreach(isa avx512 avx2 neon)
    list(APPEND flags_${isa} ${flags_scalar} -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr)
  endforeach()
endif()

# Inlining a whole step with its checks takes minutes, so a harmless attribute stands in for that.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  list(APPEND gnu_flags -Dflatten=hot)
endif()

# Only GNU's linker can seal a copy. The platforms that lack it get one instruction set each.
if(NOT APPLE AND NOT EMSCRIPTEN)
  set(can_seal ON)
endif()

# Those that are asked for and that the processor's family has, from the best down.
function(dpchaos_choose_isas result)
  if(EMSCRIPTEN)
    set(isas wasm)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND can_seal)
    set(isas avx512 avx2)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(isas neon)
  endif()
  if(can_seal OR NOT isas)
    list(APPEND isas scalar)
  endif()
  if(DPCHAOS_ISAS STREQUAL native)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -march=native -dM -E -x c++ /dev/null OUTPUT_VARIABLE macros)
    if(NOT macros MATCHES __AVX512VL__)
      list(REMOVE_ITEM isas avx512)
    endif()
    if(NOT macros MATCHES __AVX2__)
      list(REMOVE_ITEM isas avx2)
    endif()
    list(GET isas 0 isas)
  else()
    string(REPLACE ";" "|" wanted "${DPCHAOS_ISAS}")
    list(FILTER isas INCLUDE REGEX "^(${wanted})$")
  endif()
  set(${result} ${isas} PARENT_SCOPE)
endfunction()

# It sets isa_definitions, which say what has been built.
function(dpchaos_add_kernels library)
  dpchaos_choose_isas(isas)
  list(TRANSFORM isas TOUPPER OUTPUT_VARIABLE definitions)
  list(TRANSFORM definitions PREPEND DPCHAOS_HAS_)
  set(isa_definitions ${definitions} PARENT_SCOPE)
  if(NOT scalar IN_LIST isas)  # Single orbits still need its steppers, with one tangent at most.
    set(plain_steppers ${ARGN})
    list(FILTER plain_steppers EXCLUDE REGEX "(_kernel|precise).cpp")
    add_library(single_steppers OBJECT ${plain_steppers})
    dpchaos_plain_code(single_steppers -O1)
    target_compile_definitions(single_steppers PRIVATE DPCHAOS_REGISTER_LANES=1 DPCHAOS_ONLY_ORBITS)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:single_steppers>)
  endif()

  foreach(isa IN LISTS isas)
    set(objects kernels_${isa})
    set(entry dpchaos_kernel_${isa})
    add_library(${objects} OBJECT ${ARGN})
    set_target_properties(${objects} PROPERTIES UNITY_BUILD_MODE GROUP)
    target_include_directories(${objects} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../lib ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../lib/include)
    if(NOT isa STREQUAL scalar)
      find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
      target_include_directories(${objects} SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
    endif()
    target_link_libraries(${objects} PRIVATE Boost::headers)
    target_compile_options(${objects} PRIVATE ${flags_${isa}} -fno-lto "$<$<CXX_COMPILER_ID:GNU>:${gnu_flags}>")
    target_compile_definitions(${objects} PRIVATE
      DPCHAOS_KERNEL_ENTRY=${entry} DPCHAOS_REGISTER_LANES=${lanes_${isa}}
      DPCHAOS_REGISTERS=${DPCHAOS_REGISTERS_${isa}} HWY_DISABLE_PCLMUL_AES)

    if(isa STREQUAL scalar OR NOT can_seal)  # Single orbits use the scalar steppers directly.
      target_sources(${library} PRIVATE $<TARGET_OBJECTS:${objects}>)
      continue()
    endif()
    set(sealed ${CMAKE_CURRENT_BINARY_DIR}/${objects}.o)
    add_custom_command(OUTPUT ${sealed}
      COMMAND ${CMAKE_CXX_COMPILER} -r -nostdlib -fuse-ld=bfd -Wl,--force-group-allocation
              -o ${sealed} $<TARGET_OBJECTS:${objects}>
      COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol=${entry} ${sealed}
      DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${library} PRIVATE ${sealed})
  endforeach()
endfunction()
