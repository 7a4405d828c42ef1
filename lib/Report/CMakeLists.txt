phasetime_add_library(Report
  Demangle.cpp
  Formats.cpp
  Formats/JSON.cpp
  Formats/Table.cpp
  Formats/UnitLog.cpp
  JSONWriter.cpp
  Options.cpp
  Overhead.cpp
  Page/HTML.cpp
  Report.cpp
  Rows.cpp
  Stacks.cpp
  Tables/Layout.cpp
  Tables/Notes.cpp
  Tables/Sections.cpp
  Tables/TextLayout.cpp
  Tables/TreeSection.cpp
  Tables/UnitSections.cpp
  Text.cpp
  TextStream.cpp
  USES PhaseTime::Profile PhaseTime::LLVMHeaders)

# The two-file build leaves these formats to "phasetime show".
set(exports
  Formats/CSV.cpp
  Formats/Folded.cpp
  Formats/Markdown.cpp
  Formats/OpenMetrics.cpp
  Formats/Pprof.cpp
  Formats/Trace.cpp)
target_sources(PhaseTimeReport PRIVATE ${exports})
set_source_files_properties(${exports} PROPERTIES PHASETIME_FULL_BUILD_ONLY ON)

# The HTML page carries its style sheet and its script.
file(READ Page/report.css page_style)
file(READ Page/report.js page_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  Page/report.css Page/report.js)
configure_file(Page/Page.inc.in Page.inc @ONLY)
target_include_directories(PhaseTimeReport PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}")
