target_sources(phasetime PRIVATE
  CheckLines.cpp
  LitTest.cpp
  UpdateChecks.cpp)
