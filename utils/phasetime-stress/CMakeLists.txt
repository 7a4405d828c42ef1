if(NOT TARGET PhaseTimeImport)
  return()
endif()

add_executable(phasetime-stress
  Churn.cpp
  Footprint.cpp
  Main.cpp
  Processes.cpp
  Support.cpp)
target_link_libraries(phasetime-stress PRIVATE
  PhaseTime::PhaseTime PhaseTime::Import)
