find_package(Python3 COMPONENTS Interpreter QUIET)
find_file(PHASETIME_LIT NAMES lit.py lit NO_DEFAULT_PATH
  PATHS "${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit" "${LLVM_TOOLS_BINARY_DIR}")
find_program(PHASETIME_LIT lit)
if(NOT Python3_FOUND OR NOT PHASETIME_LIT OR
   NOT EXISTS "${LLVM_TOOLS_BINARY_DIR}/FileCheck")
  phasetime_skip("the lit tests"
    "Python, lit and FileCheck (llvm-${LLVM_VERSION_MAJOR}-tools)")
  return()
endif()

add_subdirectory(Docs/Inputs)
add_subdirectory(Driver/Inputs)
if(NOT PHASETIME_SANITIZE)
  add_subdirectory(TwoFiles/Inputs)
endif()

get_property(lit_features GLOBAL PROPERTY PHASETIME_LIT_FEATURES)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
set(lit "${Python3_EXECUTABLE}" "${PHASETIME_LIT}" -sv --no-progress-bar)
add_test(NAME lit COMMAND ${lit} "${CMAKE_CURRENT_BINARY_DIR}")
set_tests_properties(lit PROPERTIES TIMEOUT 900)
if(PHASETIME_SANITIZE)
  return()
endif()

# The C API's tests again, linked with the two-file build.
add_test(NAME lit-two-files COMMAND ${lit} -Dtwo-files=1
  "${CMAKE_CURRENT_BINARY_DIR}/Adapters/C")
# Both runs use the same temporary files.
set_tests_properties(lit lit-two-files PROPERTIES RESOURCE_LOCK lit)

# Needs cross compilers, Wine and qemu: ctest -C Cross -R lit-cross
add_test(NAME lit-cross CONFIGURATIONS Cross COMMAND ${lit} -Dcross=1
  "${CMAKE_CURRENT_BINARY_DIR}/TwoFiles/Cross")
