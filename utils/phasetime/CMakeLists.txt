if(NOT TARGET PhaseTimeImport)
  return()
endif()

add_executable(phasetime
  Check.cpp
  CheckLines.cpp
  Console.cpp
  Diff.cpp
  Gate.cpp
  Host.cpp
  Inputs.cpp
  LitTest.cpp
  Main.cpp
  Merge.cpp
  OptionParser.cpp
  Profiler.cpp
  Scale.cpp
  Show.cpp
  Top.cpp
  TopView.cpp
  UpdateChecks.cpp
  Workspace.cpp)
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS PHASETIME_VERSION="${PROJECT_VERSION}")
target_link_libraries(phasetime PRIVATE
  PhaseTime::Compare
  PhaseTime::Host
  PhaseTime::Import
  PhaseTime::Report
  PhaseTime::LLVMStatic)
install(TARGETS phasetime)
phasetime_add_lit_feature(tool)
