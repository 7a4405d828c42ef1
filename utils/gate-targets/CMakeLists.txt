if(NOT TARGET PhaseTimePlugin)
  return()
endif()

# evaluate.py builds this when it needs it.
add_library(PhaseTimePlant MODULE EXCLUDE_FROM_ALL Plant.cpp)
set_target_properties(PhaseTimePlant PROPERTIES PREFIX "")
phasetime_match_llvm_rtti(PhaseTimePlant)
target_link_libraries(PhaseTimePlant PRIVATE PhaseTime::LLVMHeaders)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/llvm-bin" "${LLVM_TOOLS_BINARY_DIR}")
