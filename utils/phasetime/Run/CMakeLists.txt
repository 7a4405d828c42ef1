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
