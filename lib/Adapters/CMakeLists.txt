# A class derived from one of LLVM's needs type information only if that has it.
function(phasetime_match_llvm_rtti target)
  if(NOT LLVM_ENABLE_RTTI AND NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-rtti)
  endif()
endfunction()

# The adapters for LLVM link none of it: their host brings its own.
function(phasetime_add_llvm_adapter name)
  phasetime_add_library(${name} ${ARGN})
  phasetime_match_llvm_rtti(PhaseTime${name})
endfunction()

phasetime_add_llvm_adapter(Passes
  Passes/FunctionUnits.cpp
  Passes/PassTimer.cpp
  USES PhaseTime::Driver)

phasetime_add_llvm_adapter(CodeGen CodeGen/LegacyTimer.cpp USES PhaseTime::Passes)

phasetime_add_llvm_adapter(ORC
  ORC/Compilation.cpp
  ORC/ORC.cpp
  USES PhaseTime::CodeGen)

add_subdirectory(C)
add_subdirectory(MLIR)
if(PHASETIME_BUILD_TOOLS AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  # The versions that the plugin and the preload serve.
  set(oldest_llvm 14)
  set(newest_llvm 22)
  add_subdirectory(Loader)
  add_subdirectory(BackEnd)
  add_subdirectory(Node)
elseif(PHASETIME_BUILD_TOOLS)
  phasetime_skip("the plugin" "Linux")
endif()
