# MLIR's own CMake package fails unless all of MLIR's programs are installed.
find_path(PHASETIME_MLIR_INCLUDE_DIR mlir/Support/Timing.h
  PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(LLVM_VERSION_MAJOR LESS 16)
  message(STATUS "PhaseTime: skipping the MLIR adapter: needs LLVM 16 or later")
  return()
elseif(NOT PHASETIME_MLIR_INCLUDE_DIR)
  phasetime_skip("the MLIR adapter" "libmlir-${LLVM_VERSION_MAJOR}-dev")
  return()
endif()

phasetime_add_llvm_adapter(MLIR TimingManager.cpp USES PhaseTime::Driver)
target_include_directories(PhaseTimeMLIR SYSTEM PUBLIC
  "${PHASETIME_MLIR_INCLUDE_DIR}")
