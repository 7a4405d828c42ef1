if(NOT TARGET PhaseTime::LLVMShared OR NOT UNIX)
  phasetime_skip(phasetime-jit "the shared libLLVM, on a POSIX system")
  return()
endif()

add_executable(phasetime-jit
  Exit.cpp
  Extract.cpp
  Main.cpp
  Optimizer.cpp
  Program.cpp
  Tiers.cpp)
target_link_libraries(phasetime-jit PRIVATE
  PhaseTime::ORC
  PhaseTime::WithSharedLLVM)
phasetime_match_llvm_rtti(phasetime-jit)

# Programs find the C API here first, so their phases join the JIT's report.
target_sources(phasetime-jit PRIVATE $<TARGET_OBJECTS:PhaseTimeC>)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(phasetime-jit PRIVATE
    "LINKER:--export-dynamic-symbol=phasetime_*" LINKER:--gc-sections)
endif()

set_target_properties(phasetime-jit PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS phasetime-jit COMPONENT JIT)
phasetime_add_lit_feature(jit)
