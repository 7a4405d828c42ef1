# Only utils/fuzz.sh builds this, with clang and libFuzzer.
if(NOT TARGET PhaseTimeImport OR NOT PHASETIME_SANITIZE MATCHES "fuzzer-no-link")
  return()
endif()

add_executable(phasetime-fuzz ImportFuzzer.cpp)
target_link_options(phasetime-fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(phasetime-fuzz PRIVATE
  PhaseTime::Import
  PhaseTime::Report
  PhaseTime::LLVMStatic)
