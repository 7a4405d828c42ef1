phasetime_add_unittest(ImportTests
  Formats/TraceSubjectsTest.cpp
  ImportTest.cpp
  Input/PrefixesTest.cpp
  Input/TextTest.cpp
  USES PhaseTime::Import PhaseTime::LLVMStatic)
