target_sources(phasetime PRIVATE
  Profiler.cpp
  Workspace.cpp)
