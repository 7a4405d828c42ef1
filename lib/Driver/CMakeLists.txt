phasetime_add_library(Driver
  CommandLine.cpp
  CrashReport.cpp
  Destination.cpp
  Flags.cpp
  Publisher.cpp
  Recording.cpp
  Repeater.cpp
  Run.cpp
  Settings.cpp
  Statistics.cpp
  USES PhaseTime::Record PhaseTime::Report)
