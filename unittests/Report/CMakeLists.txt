phasetime_add_unittest(ReportTests
  OptionsTest.cpp
  OutputFileTest.cpp
  TextTest.cpp
  USES PhaseTime::Report PhaseTime::LLVMStatic)
