if(NOT TARGET PhaseTimeImport)
  return()
endif()

add_executable(phasetime
  Commands/Check.cpp
  Commands/Diff.cpp
  Commands/Gate.cpp
  Commands/Host.cpp
  Commands/Inputs.cpp
  Commands/Merge.cpp
  Commands/Scale.cpp
  Commands/Show.cpp
  Commands/Top.cpp
  Commands/TopView.cpp
  Console.cpp
  Main.cpp
  OptionParser.cpp
  Process/Profiler.cpp
  Process/Workspace.cpp
  UpdateChecks/CheckLines.cpp
  UpdateChecks/LitTest.cpp
  UpdateChecks/UpdateChecks.cpp)
target_include_directories(phasetime PRIVATE .)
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
