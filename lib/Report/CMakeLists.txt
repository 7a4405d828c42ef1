phasetime_add_library(Report
  CallTrees.cpp
  Demangle.cpp
  Formats.cpp
  Formats/JSON.cpp
  Formats/Tabular.cpp
  JSONWriter.cpp
  OptionTable.cpp
  Options.cpp
  Report.cpp
  Rows.cpp
  Shorten.cpp
  Tables/Notes.cpp
  Tables/Sections.cpp
  Tables/SeriesSections.cpp
  Tables/SubjectSections.cpp
  Tables/Table.cpp
  Tables/TextTable.cpp
  Tables/TreeSection.cpp
  Tables/UnitSections.cpp
  Text.cpp
  USES PhaseTime::Profile PhaseTime::LLVMHeaders)

# It instantiates LLVM's demangler, which a host's shared object must not export.
if(NOT MSVC)
  set_source_files_properties(Demangle.cpp PROPERTIES
    COMPILE_OPTIONS -fvisibility=hidden)
endif()

# The two-file build leaves these formats to "phasetime show".
set(exports
  Formats/CSV.cpp
  Formats/Folded.cpp
  Formats/OpenMetrics.cpp
  Formats/Pprof.cpp
  Formats/TraceEvents.cpp
  NamePattern.cpp
  Tables/MarkdownTable.cpp
  TimeUnder.cpp)
target_sources(PhaseTimeReport PRIVATE ${exports})
set_source_files_properties(${exports} PROPERTIES PHASETIME_FULL_BUILD_ONLY ON)

# Only the tool needs it. In a batch it would bring LLVM's globs to each host.
set_source_files_properties(NamePattern.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

add_subdirectory(Page)
add_subdirectory(Summary)
