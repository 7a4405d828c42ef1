target_sources(phasetime PRIVATE
  Caches.cpp
  Collector.cpp
  NinjaLog.cpp
  PrintedReports.cpp
  Relay.cpp
  Taps/ClangArguments.cpp
  Taps/HotSpot.cpp
  Taps/LLVM.cpp
  Taps/Node.cpp
  Taps/ReportFiles.cpp
  Taps/TimeTrace.cpp)
find_package(ZLIB REQUIRED)
target_link_libraries(phasetime PRIVATE ZLIB::ZLIB)

# Where the plugin is, seen from the tool's folder, once both are installed.
file(RELATIVE_PATH plugin_folder
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_source_files_properties(Taps/LLVM.cpp TARGET_DIRECTORY phasetime PROPERTIES
  COMPILE_DEFINITIONS PHASETIME_PLUGIN_FOLDER="${plugin_folder}")
