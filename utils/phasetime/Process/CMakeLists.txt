target_sources(phasetime PRIVATE
  Child.cpp
  Relay.cpp
  Signals.cpp
  Supervisor.cpp
  Workspace.cpp)

# Where the libraries are, seen from the tool's folder, once both are installed.
file(RELATIVE_PATH library_folder
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_source_files_properties(Child.cpp TARGET_DIRECTORY phasetime PROPERTIES
  COMPILE_DEFINITIONS PHASETIME_LIBRARY_FOLDER="${library_folder}")
