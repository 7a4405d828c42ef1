phasetime_add_library(Report
  Demangle.cpp
  JSON.cpp
  Options.cpp
  OutputFile.cpp
  Report.cpp
  Table.cpp
  Text.cpp
  USES PhaseTime::Profile PhaseTime::LLVMHeaders)
