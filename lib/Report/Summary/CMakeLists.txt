target_sources(PhaseTimeReport PRIVATE
  Facts.cpp
  Findings.cpp
  Summary.cpp)
