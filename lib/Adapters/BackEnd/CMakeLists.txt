# Loader/BackEnd.h describes the parts of a back end.

set(PHASETIME_BACK_ENDS "$ENV{PHASETIME_BACK_ENDS}" CACHE STRING
  "LLVMs to time, as major versions or prefixes; by default, all that are found")

# Adds lib/phasetime/PhaseTime<part><version>.so, which <loader> needs.
function(phasetime_add_back_end_part part version headers loader)
  set(target PhaseTime${part}${version})
  add_library(${target} SHARED ${ARGN})
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
  # LLVM's headers take longer to compile than our code, so it is done once.
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/phasetime"
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;$ORIGIN/.."
    LINK_DEPENDS "${exports}")
  target_include_directories(${target} SYSTEM PRIVATE ${headers})
  # With no type information, it suits a host with or without. A host's LLVM is
  # a release build, whose classes may lack members that assertions use.
  target_compile_options(${target} PRIVATE -fno-rtti -fno-plt
    -fno-semantic-interposition $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_compile_definitions(${target} PRIVATE NDEBUG)
  target_link_libraries(${target} PRIVATE PhaseTime::Shared)
  if(NOT part STREQUAL LLVM)
    target_link_libraries(${target} PRIVATE PhaseTimeLLVM${version})
  endif()
  # nodelete: LLVM calls a back end while it shuts down, after closing libraries.
  # -u keeps the reference that fails in a host whose LLVM has other layouts.
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}"
    LINKER:--gc-sections,--as-needed,-Bsymbolic-functions LINKER:-z,nodelete
    LINKER:-u,_ZN4llvm30VerifyDisableABIBreakingChecksE
    LINKER:-u,_ZN4llvm29VerifyEnableABIBreakingChecksE)
  install(TARGETS ${target}
    LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/phasetime" COMPONENT Tool)
  add_dependencies(${loader} ${target})
endfunction()

# Sets <out> to the paths of <header> in the list <folders>.
function(phasetime_find_header out header folders)
  list(TRANSFORM folders APPEND /${header})
  file(GLOB found CONFIGURE_DEPENDS ${folders})
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# Adds the back end for the LLVM whose headers are in the list <headers>, unless
# its version has one.
function(phasetime_add_back_end headers)
  phasetime_find_header(config llvm/Config/llvm-config.h "${headers}")
  if(NOT config)
    message(FATAL_ERROR "PhaseTime: PHASETIME_BACK_ENDS asks for an LLVM whose "
      "headers are not in ${headers}; install its llvm-N-dev")
  endif()
  list(GET config 0 config)
  file(STRINGS "${config}" version REGEX "^#define LLVM_VERSION_MAJOR ")
  string(REGEX MATCH "[0-9]+" version "${version}")
  if(TARGET PhaseTimeLLVM${version})
    return()
  endif()
  message(STATUS "PhaseTime: building a back end for LLVM ${version}")
  phasetime_add_lit_feature(back-end-${version})

  phasetime_add_back_end_part(LLVM ${version} "${headers}" PhaseTimePlugin
    ../../Driver/LLVM/Support.cpp
    ../CodeGen/LegacyTimer.cpp
    ../Passes/FunctionUnits.cpp
    ../Passes/PassTimer.cpp
    TimedProcess.cpp)
  phasetime_add_back_end_part(Preload ${version} "${headers}" PhaseTimePreload
    Preloaded.cpp)

  phasetime_find_header(clang clang/Frontend/FrontendAction.h "${headers}")
  if(clang)
    phasetime_add_back_end_part(Clang ${version} "${headers}" PhaseTimePlugin
      ../Clang/CommandLine.cpp
      ../Clang/FrontEnd.cpp
      ../Clang/Templates.cpp)
    phasetime_add_lit_feature(clang-front-end-${version})
  endif()
  if(NOT version EQUAL LLVM_VERSION_MAJOR)
    return()
  elseif(clang)
    phasetime_add_lit_feature(clang-front-end)
  else()
    phasetime_skip("the plugin's timing of clang's front end"
      "clang's headers (libclang-${version}-dev)")
  endif()
endfunction()

phasetime_add_back_end("${LLVM_INCLUDE_DIRS}")
set(wanted ${PHASETIME_BACK_ENDS})
if(NOT wanted)
  # Debian's and Ubuntu's, Fedora's, and Gentoo's.
  foreach(version RANGE ${oldest_llvm} ${newest_llvm})
    foreach(prefix /usr/lib/llvm-${version} /usr/lib64/llvm${version}
        /usr/lib/llvm/${version})
      phasetime_find_header(found llvm/Config/llvm-config.h ${prefix}/include)
      if(found)
        list(APPEND wanted ${prefix})
      endif()
    endforeach()
  endforeach()
endif()
list(REMOVE_ITEM wanted ${LLVM_VERSION_MAJOR})
list(TRANSFORM wanted PREPEND /usr/lib/llvm- REGEX "^[0-9]+$")
foreach(prefix IN LISTS wanted)
  phasetime_add_back_end("${prefix}/include")
endforeach()
