if(WIN32 OR APPLE OR NOT CMAKE_OBJCOPY)
  phasetime_skip("the plugin" "an ELF system, with objcopy")
  return()
endif()

add_library(PhaseTimePluginCode OBJECT Entry.cpp Plugin.cpp)
target_compile_definitions(PhaseTimePluginCode PRIVATE
  PHASETIME_VERSION="${PROJECT_VERSION}")
phasetime_match_llvm_rtti(PhaseTimePluginCode)
target_link_libraries(PhaseTimePluginCode PRIVATE PhaseTime::CodeGen)

find_path(PHASETIME_CLANG_INCLUDE_DIR clang/Frontend/FrontendPluginRegistry.h
  PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(PHASETIME_CLANG_INCLUDE_DIR)
  target_sources(PhaseTimePluginCode PRIVATE
    ../Clang/FrontEnd.cpp
    ../Clang/SubjectTally.cpp
    ../Clang/TemplateNames.cpp)
  target_include_directories(PhaseTimePluginCode SYSTEM PRIVATE
    "${PHASETIME_CLANG_INCLUDE_DIR}")
  target_compile_definitions(PhaseTimePluginCode PRIVATE PHASETIME_HAVE_CLANG)
  phasetime_add_lit_feature(clang-front-end)
else()
  phasetime_skip("the plugin's timing of clang's front end"
    "clang's headers (libclang-${LLVM_VERSION_MAJOR}-dev)")
endif()

# A reference is weak only if it is so in every object file. So all the code is
# first linked into one, in which objcopy weakens the references to the host.
set(weak_symbols "${CMAKE_CURRENT_SOURCE_DIR}/WeakSymbols.txt")
set(inputs $<TARGET_OBJECTS:PhaseTimePluginCode>)
foreach(layer CodeGen Passes Driver Report Record Profile Host)
  list(APPEND inputs $<TARGET_FILE:PhaseTime${layer}>)
endforeach()
separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND flags -flinker-output=nolto-rel)
endif()
add_custom_command(OUTPUT Plugin.o
  COMMAND "${CMAKE_CXX_COMPILER}" ${flags} -fno-sanitize=all -fPIC -r -nostdlib
    ${inputs} -o Strong.o
  COMMAND "${CMAKE_OBJCOPY}" --wildcard "--weaken-symbols=${weak_symbols}"
    Strong.o Plugin.o
  DEPENDS PhaseTimePluginCode ${inputs} "${weak_symbols}"
  COMMAND_EXPAND_LISTS VERBATIM)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
add_library(PhaseTimePlugin MODULE "${CMAKE_CURRENT_BINARY_DIR}/Plugin.o")
set_target_properties(PhaseTimePlugin PROPERTIES
  PREFIX "" LINKER_LANGUAGE CXX LINK_DEPENDS "${exports}")
target_link_libraries(PhaseTimePlugin PRIVATE PhaseTime::Host)
# nodelete: LLVM calls the plugin while it shuts down, after closing libraries.
target_link_options(PhaseTimePlugin PRIVATE "LINKER:--version-script=${exports}"
  LINKER:--gc-sections LINKER:--as-needed LINKER:-z,nodelete)
install(TARGETS PhaseTimePlugin LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
phasetime_add_lit_feature(plugin)
