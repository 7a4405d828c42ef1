phasetime_add_unittest(ImportTests
  ImportTest.cpp
  Input/DecodeTest.cpp
  Input/PrefixesTest.cpp
  Input/RowTableTest.cpp
  Input/TextTest.cpp
  USES PhaseTime::Import PhaseTime::LLVMStatic)
