if(NOT TARGET PhaseTimeImport)
  return()
endif()

add_executable(phasetime Console.cpp Main.cpp Subcommand.cpp)
add_subdirectory(Commands)
add_subdirectory(Help)
add_subdirectory(Process)
add_subdirectory(Run)
add_subdirectory(UpdateChecks)
target_include_directories(phasetime PRIVATE .)
target_compile_definitions(phasetime PRIVATE
  PHASETIME_VERSION="${PROJECT_VERSION}")
target_link_libraries(phasetime PRIVATE
  PhaseTime::Compare
  PhaseTime::Driver
  PhaseTime::Host
  PhaseTime::Import
  PhaseTime::Report
  PhaseTime::LLVMStatic)
include(InstallTool)
phasetime_add_lit_feature(tool)
