phasetime_add_library(Driver
  ActiveRecording.cpp
  Diagnostics.cpp
  Flags.cpp
  LLVM/CommandLine.cpp
  LLVM/Integration.cpp
  LLVM/Support.cpp
  OutputPath.cpp
  Publisher.cpp
  Recording.cpp
  UnitLogFile.cpp
  USES PhaseTime::Record PhaseTime::Report)
