phasetime_add_unittest(CompareTests
  Gate/GateTest.cpp
  Gate/ScheduleTest.cpp
  Gate/WholeCommandTest.cpp
  Stats/StatisticsTest.cpp
  USES PhaseTime::Compare PhaseTime::LLVMStatic)
target_compile_definitions(CompareTests PRIVATE
  INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/Gate/Inputs")
