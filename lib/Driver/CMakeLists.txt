phasetime_add_library(Driver
  Destination.cpp
  Diagnostics.cpp
  Flags.cpp
  LLVM/CommandLine.cpp
  LLVM/CrashReport.cpp
  LLVM/Reports.cpp
  OutputPath.cpp
  Publisher.cpp
  Recording.cpp
  Repeater.cpp
  Run.cpp
  Settings.cpp
  UnitLogFile.cpp
  WithoutLLVM.cpp
  USES PhaseTime::Record PhaseTime::Report)
