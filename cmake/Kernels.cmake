# Compiles the kernel sources once for each instruction set.
#
# Every copy instantiates the same inline functions, and a linker keeps just one of each: perhaps
# the AVX-512 one, which then crashes an older processor. So each copy is first linked into one
# object in which every symbol but its entry point is local.

set(DPCHAOS_ISAS "avx512;avx2;neon" CACHE STRING "Instruction sets to build besides scalar")

set(lanes_avx512 8)
set(lanes_avx2 4)
set(lanes_neon 2)
set(lanes_scalar 1)
set(DPCHAOS_REGISTERS_avx512 2 CACHE STRING "Registers that are stepped together")
set(DPCHAOS_REGISTERS_avx2 2 CACHE STRING "Registers that are stepped together")
set(DPCHAOS_REGISTERS_neon 4 CACHE STRING "Registers that are stepped together")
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

function(dpchaos_add_kernels library)
  set(isas scalar)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(candidates avx512 avx2)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(candidates neon)
  endif()
  foreach(isa IN LISTS candidates)
    if(isa IN_LIST DPCHAOS_ISAS)
      list(APPEND isas ${isa})
      find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
    endif()
  endforeach()

  foreach(isa IN LISTS isas)
    set(objects kernels_${isa})
    set(entry dpchaos_kernel_${isa})
    add_library(${objects} OBJECT ${ARGN})
    set_target_properties(${objects} PROPERTIES UNITY_BUILD_MODE GROUP)
    target_include_directories(${objects} PRIVATE . include)
    if(NOT isa STREQUAL scalar)
      target_include_directories(${objects} SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
    endif()
    target_link_libraries(${objects} PRIVATE Boost::headers)
    target_compile_options(${objects} PRIVATE ${flags_${isa}} -fno-lto "$<$<CXX_COMPILER_ID:GNU>:${gnu_flags}>")
    target_compile_definitions(${objects} PRIVATE
      DPCHAOS_KERNEL_ENTRY=${entry} DPCHAOS_REGISTER_LANES=${lanes_${isa}}
      DPCHAOS_REGISTERS=${DPCHAOS_REGISTERS_${isa}} HWY_DISABLE_PCLMUL_AES)

    if(isa STREQUAL scalar)  # It is the baseline, and single orbits use its steppers directly.
      target_sources(${library} PRIVATE $<TARGET_OBJECTS:${objects}>)
      continue()
    endif()
    set(sealed ${CMAKE_CURRENT_BINARY_DIR}/${objects}.o)
    add_custom_command(OUTPUT ${sealed}
      COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${sealed} $<TARGET_OBJECTS:${objects}>
      COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol=${entry} ${sealed}
      DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
      COMMAND_EXPAND_LISTS VERBATIM)
    string(TOUPPER ${isa} ISA)
    target_sources(${library} PRIVATE ${sealed})
    target_compile_definitions(${library} PRIVATE DPCHAOS_HAS_${ISA})
  endforeach()
endfunction()
