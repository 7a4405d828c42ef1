phasetime_add_unittest(ImportTests
  Input/DecodeTest.cpp
  Input/PrefixesTest.cpp
  Input/TextTest.cpp
  USES PhaseTime::Import PhaseTime::LLVMStatic)
