phasetime_add_unittest(ReportTests
  OptionsTest.cpp
  TextTest.cpp
  USES PhaseTime::Report PhaseTime::LLVMStatic)
