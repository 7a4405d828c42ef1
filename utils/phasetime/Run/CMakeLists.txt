target_sources(phasetime PRIVATE
  Caches.cpp
  Collector.cpp
  NinjaLog.cpp
  PrintedReports.cpp
  Tap.cpp
  Taps/ClangArguments.cpp
  Taps/HotSpot.cpp
  Taps/LLVM.cpp
  Taps/Node.cpp
  Taps/ReportFiles.cpp
  Taps/TimeTrace.cpp)
find_package(ZLIB REQUIRED)
target_link_libraries(phasetime PRIVATE ZLIB::ZLIB)

# Where the libraries are, seen from the tool's folder, once both are installed.
file(RELATIVE_PATH library_folder
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_source_files_properties(Tap.cpp TARGET_DIRECTORY phasetime PROPERTIES
  COMPILE_DEFINITIONS PHASETIME_LIBRARY_FOLDER="${library_folder}")
