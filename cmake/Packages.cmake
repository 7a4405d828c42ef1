# What cpack makes. PackageFormat.cmake has what differs between the formats.

set(CPACK_GENERATOR TGZ)
find_program(PHASETIME_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(PHASETIME_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
else()
  message(STATUS "PhaseTime: cpack will make no Debian packages: needs dpkg-dev")
endif()
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PackageFormat.cmake")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_NAME phasetime)
set(CPACK_PACKAGE_CONTACT PhaseTime CACHE STRING "The packages' maintainer")
string(TOLOWER
  "phasetime-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
  CPACK_PACKAGE_FILE_NAME)
set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "^${PROJECT_SOURCE_DIR}/build")

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_TOOL_PACKAGE_NAME phasetime)
set(CPACK_DEBIAN_TOOL_PACKAGE_SUGGESTS clang)
set(CPACK_DEBIAN_TOOL_DESCRIPTION
  "The phasetime tool, its plugin for LLVM, and the shared library.")

set(CPACK_COMPONENT_DEVELOPMENT_GROUP Dev)
set(CPACK_COMPONENT_TWOFILES_GROUP Dev)
set(CPACK_DEBIAN_DEV_PACKAGE_NAME phasetime-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
# LLVM's own package leaves out the compression libraries that it needs.
string(JOIN ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
  "phasetime (= ${PROJECT_VERSION})" llvm-${LLVM_VERSION_MAJOR}-dev
  zlib1g-dev libzstd-dev)
set(CPACK_DEBIAN_DEV_DESCRIPTION
  "Headers, static libraries, the CMake package and the two-file build.")

set(CPACK_DEBIAN_JIT_PACKAGE_NAME phasetime-jit)
set(CPACK_DEBIAN_JIT_DESCRIPTION
  "phasetime-jit, which runs LLVM IR and times its compilation.")

include(CPack)
