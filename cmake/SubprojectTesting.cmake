# Gives a project that has PhaseTime as a part, as through FetchContent, the
# helpers that the installed package has for tests.

# The program is built only if one of those helpers is called.
if(NOT PHASETIME_BUILD_TOOLS)
  foreach(folder lib/Import lib/Compare utils/phasetime)
    add_subdirectory(${folder} EXCLUDE_FROM_ALL)
  endforeach()
endif()

set(helper_dir "${PROJECT_BINARY_DIR}/lib/cmake/PhaseTime")
set(package_to_bin ../../../bin)
set(in_build_tree TRUE)
foreach(file PhaseTimeTesting.cmake phasetime_lit.py)
  configure_file(cmake/${file}.in "${helper_dir}/${file}" @ONLY)
endforeach()
include("${helper_dir}/PhaseTimeTesting.cmake")
