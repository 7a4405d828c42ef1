# Only the phasetime tool uses this layer, so it has no public headers.
if(NOT TARGET PhaseTimeImport)
  return()
endif()

add_library(PhaseTimeCompare STATIC
  Budget/Budget.cpp
  Budget/BudgetFile.cpp
  Budget/BudgetReport.cpp
  Diff/Diff.cpp
  Diff/DiffReport.cpp
  Diff/DiffSide.cpp
  Diff/Lists.cpp
  Diff/Renames.cpp
  Gate/Gate.cpp
  Gate/GateReport.cpp
  Gate/Judge.cpp
  Gate/Rows.cpp
  Gate/Schedule.cpp
  Gate/Side.cpp
  Gate/Suite.cpp
  Grid.cpp
  Growth/Growth.cpp
  Growth/GrowthReport.cpp
  Growth/Sizes.cpp
  Output/Comment.cpp
  Output/Findings.cpp
  Output/History.cpp
  Output/JUnit.cpp
  Stats/Changes.cpp
  Stats/PhaseNames.cpp
  Stats/Runs.cpp
  Stats/Statistics.cpp)
add_library(PhaseTime::Compare ALIAS PhaseTimeCompare)
target_link_libraries(PhaseTimeCompare PUBLIC PhaseTime::Report)
