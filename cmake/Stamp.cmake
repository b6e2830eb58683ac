# Run at every build: records the commit that result files name. It rewrites OUTPUT only on change.
set(COMMIT unknown)
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
                  WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE described RESULT_VARIABLE failed
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT failed)
    set(COMMIT ${described})
  endif()
endif()
file(GLOB_RECURSE code ${SOURCE}/lib/*.cpp ${SOURCE}/lib/*.hpp)
foreach(path IN LISTS code)
  file(SHA1 ${path} digest)
  string(SHA1 DIGEST "${DIGEST}${digest}")
endforeach()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "store/build_info.hpp"
const dpchaos::detail::BuildInfo dpchaos::detail::build_info{"@VERSION@", "@COMMIT@", "@COMPILER@",
                                                             "@DIGEST@"};
]])
