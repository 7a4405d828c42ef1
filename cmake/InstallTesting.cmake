# Installs the lit substitutions and the CMake helpers for other projects' tests.

file(RELATIVE_PATH package_to_bin
  "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/PhaseTime" "${CMAKE_INSTALL_FULL_BINDIR}")
set(in_build_tree FALSE)
foreach(file PhaseTimeTesting.cmake phasetime_lit.py)
  configure_file(cmake/${file}.in "${staging_dir}/${file}" @ONLY)
  install(FILES "${staging_dir}/${file}" DESTINATION "${package_dir}")
endforeach()
