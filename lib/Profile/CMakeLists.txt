phasetime_add_library(Profile
  Builder.cpp
  Canonicalize.cpp
  Difference.cpp
  Fields.cpp
  Histogram.cpp
  Merger.cpp
  Profile.cpp)
