target_sources(phasetime PRIVATE
  BuildWatcher.cpp
  CcacheLog.cpp
  Channel.cpp
  CompileLines.cpp
  NinjaLog.cpp
  Plugin.cpp
  Relay.cpp)

# Where the plugin is, seen from the tool's folder, once both are installed.
file(RELATIVE_PATH plugin_folder
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_source_files_properties(Plugin.cpp TARGET_DIRECTORY phasetime PROPERTIES
  COMPILE_DEFINITIONS PHASETIME_PLUGIN_FOLDER="${plugin_folder}")
