phasetime_add_library(Report
  CSV.cpp
  Demangle.cpp
  Folded.cpp
  HTML.cpp
  JSON.cpp
  Layout.cpp
  Markdown.cpp
  Notes.cpp
  OpenMetrics.cpp
  Options.cpp
  OutputFile.cpp
  Overhead.cpp
  Pprof.cpp
  Report.cpp
  Rows.cpp
  Sections.cpp
  Stacks.cpp
  Table.cpp
  Text.cpp
  TextLayout.cpp
  Trace.cpp
  TreeSection.cpp
  UnitSections.cpp
  USES PhaseTime::Profile PhaseTime::LLVMHeaders)

# The HTML page carries its style sheet and its script.
file(READ Page/report.css page_style)
file(READ Page/report.js page_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  Page/report.css Page/report.js)
configure_file(Page/Page.inc.in Page.inc @ONLY)
target_include_directories(PhaseTimeReport PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}")
