# Only the phasetime tool uses this layer, so it has no public headers.
if(NOT TARGET PhaseTimeImport)
  return()
endif()

add_library(PhaseTimeCompare STATIC
  Budget.cpp
  BudgetFile.cpp
  Changes.cpp
  Diff.cpp
  DiffReport.cpp
  Gate.cpp
  GateLook.cpp
  GateReport.cpp
  Grid.cpp
  Growth.cpp
  PhaseNames.cpp
  Runs.cpp
  Statistics.cpp)
add_library(PhaseTime::Compare ALIAS PhaseTimeCompare)
target_link_libraries(PhaseTimeCompare PUBLIC PhaseTime::Report)
