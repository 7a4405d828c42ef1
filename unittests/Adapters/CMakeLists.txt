if(NOT TARGET PhaseTime::LLVMShared)
  return()
endif()

phasetime_add_unittest(ORCTests CodeGen/CodeGenTest.cpp ORC/ORCTest.cpp
  USES PhaseTime::ORC PhaseTime::WithSharedLLVM)
phasetime_match_llvm_rtti(ORCTests)

if(TARGET PhaseTime::MLIR)
  find_library(PHASETIME_MLIR_LIBRARY MLIR
    PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
  if(PHASETIME_MLIR_LIBRARY)
    phasetime_add_unittest(MLIRTests MLIR/MLIRTest.cpp
      USES PhaseTime::MLIR ${PHASETIME_MLIR_LIBRARY} PhaseTime::WithSharedLLVM)
    phasetime_match_llvm_rtti(MLIRTests)
  else()
    phasetime_skip("the MLIR adapter's tests" "the shared libMLIR")
  endif()
endif()
