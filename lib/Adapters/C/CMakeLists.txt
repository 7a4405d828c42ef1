phasetime_add_library(C Handles.cpp Recording.cpp Scopes.cpp
  USES PhaseTime::Driver)

# The number in the SONAME. Raise it only when a program that was linked with the
# last release would no longer run right, as after a change to the layout of a
# public C++ class.
set(abi_version 1)

# libPhaseTime.so: the C and C++ APIs, with a private copy of LLVM Support.
add_library(PhaseTimeShared SHARED)
add_library(PhaseTime::Shared ALIAS PhaseTimeShared)
foreach(layer Host Profile Record Report Driver C)
  target_sources(PhaseTimeShared PRIVATE $<TARGET_OBJECTS:PhaseTime${layer}>)
endforeach()
set_target_properties(PhaseTimeShared PROPERTIES
  EXPORT_NAME Shared
  OUTPUT_NAME PhaseTime
  LINKER_LANGUAGE CXX
  VERSION ${abi_version}.${PROJECT_VERSION}
  SOVERSION ${abi_version})
target_compile_features(PhaseTimeShared INTERFACE cxx_std_17)
target_include_directories(PhaseTimeShared INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(PhaseTimeShared PRIVATE
  PhaseTime::C PhaseTime::LLVMStatic)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
  set_target_properties(PhaseTimeShared PROPERTIES LINK_DEPENDS "${exports}")
  target_link_options(PhaseTimeShared PRIVATE
    "LINKER:--version-script=${exports}"
    LINKER:-Bsymbolic-functions,--gc-sections,--as-needed)
endif()
