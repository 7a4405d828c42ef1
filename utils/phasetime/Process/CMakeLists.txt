target_sources(phasetime PRIVATE
  Child.cpp
  Signals.cpp
  Supervisor.cpp
  Workspace.cpp)
