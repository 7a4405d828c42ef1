add_subdirectory(Host)
add_subdirectory(Profile)
add_subdirectory(Record)
if(PHASETIME_CORE_ONLY)
  return()
endif()

add_subdirectory(Report)
add_subdirectory(Driver)
add_subdirectory(Adapters)

# What a host links: the C API, all the layers under it, and then one LLVM.
phasetime_add_interface(PhaseTime PhaseTime::C PhaseTime::LLVMStatic)
if(TARGET PhaseTime::LLVMShared)
  phasetime_add_interface(WithSharedLLVM PhaseTime::C PhaseTime::LLVMShared)
endif()

if(PHASETIME_BUILD_TOOLS)
  add_subdirectory(Import)
  add_subdirectory(Compare)
endif()
