phasetime_add_library(Profile
  Builder.cpp
  Canonicalize.cpp
  Difference.cpp
  Fields.cpp
  Filter.cpp
  Histogram.cpp
  Merger.cpp
  Profile.cpp
  Rankings.cpp
  RepeatTable.cpp
  Sort.cpp)

# Only the tool filters profiles.
set_source_files_properties(Filter.cpp PROPERTIES PHASETIME_FULL_BUILD_ONLY ON)
