# The logic needs no window, and the unit tests use it too.
add_library(viewer_logic STATIC explorer.cpp live_film.cpp live_orbit.cpp map_worker.cpp scene.cpp session.cpp
            snap.cpp)
target_include_directories(viewer_logic PUBLIC ..)
dpchaos_plain_code(viewer_logic -O1)
target_link_libraries(viewer_logic PUBLIC dpchaos_detail)

find_package(PkgConfig QUIET)
if(DPCHAOS_VIEWER AND PKG_CONFIG_FOUND)
  pkg_check_modules(WINDOW QUIET IMPORTED_TARGET sdl2>=2.0.22 SDL2_ttf fontconfig)
endif()
if(NOT DPCHAOS_VIEWER OR NOT WINDOW_FOUND)
  message(STATUS "Leaving out dpchaos view, which needs SDL2, SDL2_ttf and fontconfig")
  return()
endif()
add_executable(dpchaos-view canvas.cpp draw_map.cpp draw_scene.cpp main.cpp)
dpchaos_plain_code(dpchaos-view -O1)
target_link_libraries(dpchaos-view PRIVATE viewer_logic CLI11::CLI11 PkgConfig::WINDOW)
set_property(GLOBAL APPEND PROPERTY dpchaos_programs dpchaos-view)
