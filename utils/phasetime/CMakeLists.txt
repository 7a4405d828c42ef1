if(NOT TARGET PhaseTimeImport)
  return()
endif()

add_executable(phasetime
  Console.cpp
  Host.cpp
  Inputs.cpp
  Main.cpp
  Merge.cpp
  OptionParser.cpp
  Show.cpp
  Top.cpp
  TopView.cpp)
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS PHASETIME_VERSION="${PROJECT_VERSION}")
target_link_libraries(phasetime PRIVATE
  PhaseTime::Host
  PhaseTime::Import
  PhaseTime::Report
  PhaseTime::LLVMStatic)
phasetime_add_lit_feature(tool)
