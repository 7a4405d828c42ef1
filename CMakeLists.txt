cmake_minimum_required(VERSION 3.20)

file(STRINGS include/phasetime/Version.h version
  REGEX "^#define PHASETIME_VERSION_(MAJOR|MINOR|PATCH) ")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)

# LLVM 14's CMake package needs the C language.
project(PhaseTime VERSION ${version} LANGUAGES C CXX
  DESCRIPTION "Phase timing for JITs, VMs and compilers")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(PHASETIME_BUILD_TOOLS "Build the programs and the plugin" ${top_level})
option(PHASETIME_BUILD_TESTS "Build the tests and the examples" ${top_level})
option(PHASETIME_REQUIRE_ALL "Fail rather than skip a component" OFF)
set(PHASETIME_MAY_SKIP "" CACHE STRING
  "Components that PHASETIME_REQUIRE_ALL does not require")
option(PHASETIME_CORE_ONLY "Build only the layers that need no LLVM" OFF)
option(PHASETIME_WERROR "Treat compiler warnings as errors" OFF)
set(PHASETIME_LLVM_VERSION "" CACHE STRING
  "LLVM major version to use; by default 19, or else any that is installed")
set(PHASETIME_SANITIZE "" CACHE STRING "Value for -fsanitize=")

if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Development)
include(AddPhaseTime)
find_package(Threads REQUIRED)
if(NOT PHASETIME_CORE_ONLY)
  include(ChooseLLVM)
endif()

add_subdirectory(lib)
if(NOT PHASETIME_CORE_ONLY)
  include(TwoFileBuild)
endif()
if(PHASETIME_BUILD_TOOLS AND NOT PHASETIME_CORE_ONLY)
  add_subdirectory(utils)
endif()
if(PHASETIME_BUILD_TESTS)
  enable_testing()
  add_subdirectory(unittests)
  if(PHASETIME_BUILD_TOOLS AND NOT PHASETIME_CORE_ONLY)
    add_subdirectory(examples)
    add_subdirectory(test)
  endif()
endif()
if(NOT PHASETIME_CORE_ONLY)
  include(InstallPhaseTime)
endif()
if(top_level AND TARGET phasetime)
  include(Packages)
endif()
