# Only the phasetime tool uses this layer, so it has no public headers.
if(NOT TARGET PhaseTimeImport)
  return()
endif()

add_library(PhaseTimeCompare STATIC
  Budget/Budget.cpp
  Budget/BudgetFile.cpp
  Diff/Diff.cpp
  Diff/DiffReport.cpp
  Diff/Lists.cpp
  Gate/Division.cpp
  Gate/Gate.cpp
  Gate/GateReport.cpp
  Gate/Judge.cpp
  Gate/Schedule.cpp
  Gate/Suite.cpp
  Growth/Growth.cpp
  Growth/GrowthReport.cpp
  Output/Comment.cpp
  Output/JUnit.cpp
  Output/Verdict.cpp
  Stats/Changes.cpp
  Stats/Runs.cpp
  Stats/Statistics.cpp)
add_library(PhaseTime::Compare ALIAS PhaseTimeCompare)
target_link_libraries(PhaseTimeCompare PUBLIC PhaseTime::Report)
