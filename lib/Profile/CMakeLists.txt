phasetime_add_library(Profile
  Builder.cpp
  Canonicalize.cpp
  Difference.cpp
  Fields.cpp
  Histogram.cpp
  Merger.cpp
  Profile.cpp
  RepeatTable.cpp
  Shell.cpp
  Sort.cpp
  SubjectSum.cpp
  TemplateName.cpp
  UnitSum.cpp)

set(for_the_tool Filter.cpp Includes.cpp SlowForSize.cpp)
target_sources(PhaseTimeProfile PRIVATE ${for_the_tool})
set_source_files_properties(${for_the_tool}
  PROPERTIES PHASETIME_FULL_BUILD_ONLY ON)
