find_package(benchmark CONFIG QUIET)
if(NOT benchmark_FOUND)
  phasetime_skip(phasetime-bench "Google Benchmark (libbenchmark-dev)")
  return()
endif()

add_executable(phasetime-bench
  Accuracy.cpp
  CAPI.cpp
  Harness.cpp
  LLVMTimers.cpp
  Main.cpp
  Scopes.cpp
  SharedObject.cpp
  Snapshots.cpp)
target_link_libraries(phasetime-bench PRIVATE
  PhaseTime::PhaseTime benchmark::benchmark)
add_dependencies(phasetime-bench PhaseTimeShared)
set_source_files_properties(CAPI.cpp PROPERTIES COMPILE_DEFINITIONS
  PHASETIME_SHARED_LIBRARY="$<TARGET_FILE:PhaseTimeShared>")
phasetime_add_lit_feature(bench)

if(TARGET PhaseTimeImport)
  find_package(simdjson CONFIG REQUIRED)
  target_sources(phasetime-bench PRIVATE Import.cpp)
  target_link_libraries(phasetime-bench PRIVATE
    PhaseTime::Import simdjson::simdjson)
endif()

add_library(phasetime-bench-module MODULE SharedObjectModule.cpp)
target_link_libraries(phasetime-bench-module PRIVATE PhaseTime::Record)
add_dependencies(phasetime-bench phasetime-bench-module)
set_source_files_properties(SharedObject.cpp PROPERTIES COMPILE_DEFINITIONS
  PHASETIME_BENCH_MODULE="$<TARGET_FILE:phasetime-bench-module>")

# Debian has no Tracy, so even a full build may lack it.
find_package(Tracy CONFIG QUIET)
if(Tracy_FOUND)
  add_executable(phasetime-bench-tracy Harness.cpp Main.cpp Tracy.cpp)
  target_link_libraries(phasetime-bench-tracy PRIVATE
    PhaseTime::PhaseTime benchmark::benchmark Tracy::TracyClient)
else()
  message(STATUS "PhaseTime: skipping phasetime-bench-tracy: needs Tracy")
endif()

if(TARGET PhaseTime::MLIR AND LLVM_VERSION_MAJOR GREATER_EQUAL 19)
  find_library(PHASETIME_MLIR_SUPPORT MLIRSupport
    PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)
  target_sources(phasetime-bench PRIVATE MLIR.cpp)
  target_include_directories(phasetime-bench SYSTEM PRIVATE
    "${PHASETIME_MLIR_INCLUDE_DIR}")
  target_link_libraries(phasetime-bench PRIVATE "${PHASETIME_MLIR_SUPPORT}")
endif()
