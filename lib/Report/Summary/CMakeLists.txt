target_sources(PhaseTimeReport PRIVATE
  Advice.cpp
  Facts.cpp
  JIT.cpp
  Lists.cpp
  Screen.cpp)
