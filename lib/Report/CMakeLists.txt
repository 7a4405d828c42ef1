phasetime_add_library(Report
  Demangle.cpp
  Formats/CSV.cpp
  Formats/Folded.cpp
  Formats/JSON.cpp
  Formats/Markdown.cpp
  Formats/OpenMetrics.cpp
  Formats/Pprof.cpp
  Formats/Table.cpp
  Formats/Trace.cpp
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
  USES PhaseTime::Profile PhaseTime::LLVMHeaders)

# The HTML page carries its style sheet and its script.
file(READ Page/report.css page_style)
file(READ Page/report.js page_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  Page/report.css Page/report.js)
configure_file(Page/Page.inc.in Page.inc @ONLY)
target_include_directories(PhaseTimeReport PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}")
