target_sources(PhaseTimeReport PRIVATE
  Facts.cpp
  Findings.cpp
  Shorten.cpp
  Summary.cpp)
