phasetime_add_library(Driver
  Destination.cpp
  Flags.cpp
  LLVM/CommandLine.cpp
  LLVM/CrashReport.cpp
  LLVM/Statistics.cpp
  Publisher.cpp
  Recording.cpp
  Repeater.cpp
  Run.cpp
  Settings.cpp
  USES PhaseTime::Record PhaseTime::Report)
