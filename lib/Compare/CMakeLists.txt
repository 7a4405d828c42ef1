# Only the phasetime tool uses this layer, so it has no public headers.
if(NOT TARGET PhaseTimeImport)
  return()
endif()

add_library(PhaseTimeCompare STATIC
  Budget/Budget.cpp
  Budget/BudgetFile.cpp
  Diff/Diff.cpp
  Diff/DiffReport.cpp
  Gate/Gate.cpp
  Gate/GateLook.cpp
  Gate/GateReport.cpp
  Gate/Schedule.cpp
  Grid.cpp
  Growth/Growth.cpp
  Growth/Sizes.cpp
  Stats/Changes.cpp
  Stats/PhaseNames.cpp
  Stats/Runs.cpp
  Stats/Statistics.cpp)
add_library(PhaseTime::Compare ALIAS PhaseTimeCompare)
target_link_libraries(PhaseTimeCompare PUBLIC PhaseTime::Report)
