phasetime_add_unittest(ReportTests
  OptionsTest.cpp
  Summary/ShortenTest.cpp
  TextTest.cpp
  USES PhaseTime::Report PhaseTime::LLVMStatic)
