phasetime_add_unittest(ReportTests
  OptionsTest.cpp
  ShortenTest.cpp
  TableTest.cpp
  TextTest.cpp
  USES PhaseTime::Report PhaseTime::LLVMStatic)
