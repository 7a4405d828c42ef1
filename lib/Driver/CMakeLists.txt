phasetime_add_library(Driver
  Flags.cpp
  LLVM/Integration.cpp
  LLVM/Support.cpp
  Output.cpp
  Publisher.cpp
  Recording.cpp
  UnitLogFile.cpp
  USES PhaseTime::Record PhaseTime::Report)
