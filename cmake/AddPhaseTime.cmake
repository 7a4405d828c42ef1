# Compiler settings and helper functions for the project's own targets.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# -O3 makes this code larger and slower to build, and no faster.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

if(NOT MSVC)
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
    -ffunction-sections -fdata-sections
    $<$<BOOL:${PHASETIME_WERROR}>:-Werror>)
endif()
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # It takes a source file that another includes for a header.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
if(PHASETIME_SANITIZE)
  # The vptr check needs type information, which the back ends' objects lack.
  add_compile_options(-fsanitize=${PHASETIME_SANITIZE} -fno-sanitize=vptr
    -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${PHASETIME_SANITIZE})
endif()

# Internal headers are named by layer: "Profile/Builder.h".
include_directories("${PROJECT_SOURCE_DIR}/lib")

# phasetime_add_library(<layer> <source>... [USES <target>...])
#
# Adds the static library PhaseTime<layer>. USES names all that it may use.
function(phasetime_add_library layer)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES")
  set(target PhaseTime${layer})
  add_library(${target} STATIC ${ARG_UNPARSED_ARGUMENTS})
  add_library(PhaseTime::${layer} ALIAS ${target})
  # A host's shared object must not export our copies of LLVM's inline code.
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${layer}
    VISIBILITY_INLINES_HIDDEN ON)
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PUBLIC ${ARG_USES})
  set_property(GLOBAL APPEND PROPERTY PHASETIME_LIBRARIES ${target})
endfunction()

# phasetime_add_interface(<name> <target>...)
#
# Adds PhaseTime::<name>, which only stands for the given targets.
function(phasetime_add_interface name)
  add_library(PhaseTime${name} INTERFACE)
  add_library(PhaseTime::${name} ALIAS PhaseTime${name})
  set_target_properties(PhaseTime${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(PhaseTime${name} INTERFACE ${ARGN})
  set_property(GLOBAL APPEND PROPERTY PHASETIME_LIBRARIES PhaseTime${name})
endfunction()

# phasetime_add_unittest(<name> <source>... USES <target>...)
function(phasetime_add_unittest name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES")
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/unittests")
  if(NOT MSVC)
    # Optimising GoogleTest's macros takes longer than running the tests.
    target_compile_options(${name} PRIVATE -O0)
  endif()
  target_link_libraries(${name} PRIVATE ${ARG_USES} GTest::gmock_main)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

# Says that <component> is left out for want of <dependency>.
function(phasetime_skip component dependency)
  if(PHASETIME_REQUIRE_ALL AND NOT component IN_LIST PHASETIME_MAY_SKIP)
    message(SEND_ERROR "PhaseTime: ${component} needs ${dependency}")
  else()
    message(STATUS "PhaseTime: skipping ${component}: needs ${dependency}")
  endif()
endfunction()

# Says that the phasetime tool cannot be built for want of <dependency>. That is
# an error, unless PhaseTime is a part of another project.
function(phasetime_lack_for_tool dependency)
  if(top_level)
    message(FATAL_ERROR "PhaseTime: the phasetime tool needs ${dependency}. "
      "To build only the libraries, pass -DPHASETIME_BUILD_TOOLS=OFF.")
  endif()
  phasetime_skip("the phasetime tool" "${dependency}")
endfunction()

# Enables "REQUIRES: <feature>" in lit tests.
function(phasetime_add_lit_feature feature)
  set_property(GLOBAL APPEND PROPERTY PHASETIME_LIT_FEATURES ${feature})
endfunction()
