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

# What a host links: all the layers it needs, and one LLVM.
phasetime_add_interface(PhaseTime PhaseTime::Driver PhaseTime::LLVMStatic)
if(TARGET PhaseTime::LLVMShared)
  phasetime_add_interface(WithSharedLLVM PhaseTime::Driver PhaseTime::LLVMShared)
endif()
