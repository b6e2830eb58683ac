find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
pybind11_add_module(_engine NO_EXTRAS ${sources})
dpchaos_plain_code(_engine -O1)
target_link_libraries(_engine PRIVATE viewer_logic)

# In a build folder, python/dpchaos is the package: links to the sources, beside the module.
if(NOT SKBUILD)
  set(package ${PROJECT_BINARY_DIR}/python/dpchaos)
  set_target_properties(_engine PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB entries CONFIGURE_DEPENDS dpchaos/*.py dpchaos/py.typed dpchaos/_[a-z]*)
  foreach(entry IN LISTS entries)
    cmake_path(GET entry FILENAME name)
    file(CREATE_LINK ${entry} ${package}/${name} SYMBOLIC)
  endforeach()
  foreach(command plot film sensitivity compare fit page)
    file(GENERATE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/dpchaos-${command} CONTENT "#!/bin/sh
PYTHONPATH='${PROJECT_BINARY_DIR}/python' exec '${Python_EXECUTABLE}' -m dpchaos._commands ${command} \"$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  endforeach()
endif()
