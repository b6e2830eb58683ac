# Gives a target the function of apps/embedded.hpp that has this name, and returns these files.
function(dpchaos_embed target name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME file)
    file(SIZE ${path} size)
    file(READ ${path} digits HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" bytes "${digits}")
    string(APPEND entries "{\"${file}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name}.cpp @ONLY CONTENT "#include \"embedded.hpp\"
std::vector<dpchaos::EmbeddedFile> dpchaos::@name@() { return {@entries@}; }\n")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()
