target_sources(phasetime PRIVATE
  Child.cpp
  Relay.cpp
  Signals.cpp
  Supervisor.cpp
  Workspace.cpp)
