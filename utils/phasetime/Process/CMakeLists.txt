target_sources(phasetime PRIVATE
  Child.cpp
  Profiler.cpp
  Signals.cpp
  Supervisor.cpp
  Workspace.cpp)
