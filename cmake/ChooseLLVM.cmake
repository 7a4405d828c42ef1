# Finds LLVM and defines the three ways to use it:
#
#   PhaseTime::LLVMHeaders  what the layers compile against; links nothing
#   PhaseTime::LLVMStatic   the static Support library
#   PhaseTime::LLVMShared   the shared libLLVM
#
# Each final binary picks one, since two copies split the flag registry.

if(NOT LLVM_DIR AND NOT LLVM_FOUND)
  if(PHASETIME_LLVM_VERSION)
    set(versions ${PHASETIME_LLVM_VERSION})
  else()
    set(versions 19 22 21 20 18 17 16 15 14)
  endif()
  list(TRANSFORM versions PREPEND /usr/lib/llvm-)
  find_package(LLVM CONFIG QUIET PATHS ${CMAKE_PREFIX_PATH} ${versions}
    NO_DEFAULT_PATH)
endif()
if(NOT LLVM_FOUND)
  find_package(LLVM CONFIG REQUIRED)
endif()
if(PHASETIME_LLVM_VERSION AND
   NOT LLVM_VERSION_MAJOR EQUAL PHASETIME_LLVM_VERSION)
  message(FATAL_ERROR "PhaseTime: asked for LLVM ${PHASETIME_LLVM_VERSION}, "
    "but found ${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}; install "
    "llvm-${PHASETIME_LLVM_VERSION}-dev and use a new build folder")
endif()
if(LLVM_VERSION_MAJOR LESS 14)
  message(FATAL_ERROR "PhaseTime: needs LLVM 14 or later, but found "
    "${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}; set LLVM_DIR to a later one")
elseif(LLVM_VERSION_MAJOR GREATER 22)
  message(WARNING "PhaseTime: knows LLVM 14 to 22, but found "
    "${LLVM_PACKAGE_VERSION}; the adapters and the plugin may not build or work")
endif()
message(STATUS "PhaseTime: using LLVM ${LLVM_PACKAGE_VERSION}")

phasetime_add_interface(LLVMHeaders)
target_include_directories(PhaseTimeLLVMHeaders SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS})
phasetime_add_interface(LLVMStatic PhaseTime::LLVMHeaders LLVMSupport)
if(TARGET LLVM)
  phasetime_add_interface(LLVMShared PhaseTime::LLVMHeaders LLVM)
endif()
