# What the window and the page share.
set(viewer_logic address.cpp explorer.cpp live_film.cpp live_orbit.cpp scene.cpp session.cpp snap.cpp)
set(viewer_drawing canvas.cpp draw_map.cpp draw_scene.cpp font.cpp)
set(viewer_font font/DejaVuSans.ttf)  # Its Latin, Greek and Cyrillic letters.
foreach(list viewer_logic viewer_drawing viewer_font)
  list(TRANSFORM ${list} PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
endforeach()
