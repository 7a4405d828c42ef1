target_sources(PhaseTimeReport PRIVATE
  Advice.cpp
  Build.cpp
  Facts.cpp
  JIT.cpp
  Summarizer.cpp
  Screen.cpp)
set_source_files_properties(Build.cpp TARGET_DIRECTORY PhaseTimeReport
  PROPERTIES PHASETIME_FULL_BUILD_ONLY ON)
