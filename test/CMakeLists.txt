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

get_property(lit_features GLOBAL PROPERTY PHASETIME_LIT_FEATURES)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND "${Python3_EXECUTABLE}" "${PHASETIME_LIT}" -sv
  --no-progress-bar "${CMAKE_CURRENT_BINARY_DIR}")
