target_sources(phasetime PRIVATE CheckLines.cpp Lit.cpp UpdateChecks.cpp)

# The tool carries its scripts, so that it works wherever it is copied.
set(lit_scripts "")
foreach(script Scripts/lit.cfg Scripts/save-call.sh
    "${PROJECT_SOURCE_DIR}/cmake/phasetime_lit.py.in")
  file(READ "${script}" text)
  string(REGEX REPLACE "^.*/|\\.in$" "" name "${script}")
  string(APPEND lit_scripts "{\"${name}\", R\"script(${text})script\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
endforeach()
configure_file(LitScripts.inc.in LitScripts.inc @ONLY)
target_include_directories(phasetime PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
