phasetime_add_unittest(CompareTests
  GateTest.cpp
  StatisticsTest.cpp
  USES PhaseTime::Compare PhaseTime::LLVMStatic)
target_compile_definitions(CompareTests PRIVATE
  INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/Inputs")
