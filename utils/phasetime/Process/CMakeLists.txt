target_sources(phasetime PRIVATE
  Child.cpp
  FileWatch.cpp
  Profiler.cpp
  Signals.cpp
  Supervisor.cpp
  Workspace.cpp)
