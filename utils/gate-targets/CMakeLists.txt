if(NOT TARGET PhaseTimePlugin)
  return()
endif()

# Only evaluate.py needs this.
add_library(PhaseTimePlant MODULE EXCLUDE_FROM_ALL Plant.cpp)
set_target_properties(PhaseTimePlant PROPERTIES PREFIX "")
phasetime_match_llvm_rtti(PhaseTimePlant)
target_link_libraries(PhaseTimePlant PRIVATE PhaseTime::LLVMHeaders)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/llvm-bin" "${LLVM_TOOLS_BINARY_DIR}")
